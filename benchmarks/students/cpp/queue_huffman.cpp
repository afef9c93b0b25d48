#include <iostream>
#include <map>
#include <memory>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct Node {
    char c;
    int weight;
    shared_ptr<Node> left, right;
};
using Ptr = shared_ptr<Node>;
struct Heavier {
    bool operator()(const Ptr& a, const Ptr& b) const { return a->weight > b->weight; }
};
void walk(const Ptr& n, string code) {
    if (!n->left) {
        cout << n->c << ' ' << code << endl;
        return;
    }
    walk(n->left, code + "0");
    walk(n->right, code + "1");
}
int main() {
    map<char, int> freq;
    for (char c : string("abracadabra_alakazam")) freq[c]++;
    priority_queue<Ptr, vector<Ptr>, Heavier> heap;
    for (auto& f : freq) heap.push(make_shared<Node>(Node{f.first, f.second}));
    while (heap.size() > 1) {
        Ptr a = heap.top();
        heap.pop();
        Ptr b = heap.top();
        heap.pop();
        heap.push(make_shared<Node>(Node{0, a->weight + b->weight, a, b}));
    }
    walk(heap.top(), "");
}
