#include <iostream>
#include <string>
#include <unordered_map>
struct Trie {
    std::unordered_map<char, Trie*> next;
    bool end = false;
    ~Trie() {
        for (auto& n : next) delete n.second;
    }
    void add(const std::string& w) {
        Trie* t = this;
        for (char c : w) {
            if (!t->next[c]) t->next[c] = new Trie();
            t = t->next[c];
        }
        t->end = true;
    }
    void list(std::string prefix) const {
        if (end) std::cout << prefix << '\n';
        for (auto& n : next) n.second->list(prefix + n.first);
    }
};
int main() {
    Trie t;
    for (auto w : {"car", "cart", "care", "cat", "dog", "do"}) t.add(w);
    t.list("");
}
