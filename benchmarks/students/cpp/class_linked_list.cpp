// std: c++98
#include <cstddef>
#include <iostream>
using namespace std;

template <class T>
class List {
    struct Node {
        T value;
        Node* next;
    };
    Node* head;

public:
    List() : head(NULL) {}
    ~List() {
        while (head) {
            Node* n = head;
            head = n->next;
            delete n;
        }
    }
    void push(const T& v) {
        Node* n = new Node;
        n->value = v;
        n->next = head;
        head = n;
    }
    void reverse() {
        Node* prev = NULL;
        while (head) {
            Node* next = head->next;
            head->next = prev;
            prev = head;
            head = next;
        }
        head = prev;
    }
    void print() const {
        for (Node* n = head; n; n = n->next) cout << n->value << " -> ";
        cout << "NULL" << endl;
    }
};
int main() {
    List<string> names;
    names.push("one");
    names.push("two");
    names.push("three");
    names.print();
    names.reverse();
    names.print();
    return 0;
}
