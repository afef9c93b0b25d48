#include <algorithm>
#include <iostream>
#include <memory>
struct Node {
    int key;
    std::unique_ptr<Node> left, right;
    explicit Node(int k) : key(k) {}
};
void insert(std::unique_ptr<Node>& n, int key) {
    if (!n)
        n = std::make_unique<Node>(key);
    else
        insert(key < n->key ? n->left : n->right, key);
}
int height(const Node* n) {
    return n ? 1 + std::max(height(n->left.get()), height(n->right.get())) : 0;
}
void print(const Node* n, int depth = 0) {
    if (!n) return;
    print(n->right.get(), depth + 1);
    std::cout << std::string(depth * 3, ' ') << n->key << '\n';
    print(n->left.get(), depth + 1);
}
int main() {
    std::unique_ptr<Node> root;
    for (int k : {50, 30, 70, 20, 40, 60, 80, 65}) insert(root, k);
    print(root.get());
    root = std::move(root->right);
    std::cout << height(root.get()) << '\n';
}
