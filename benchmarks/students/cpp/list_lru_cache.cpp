#include <iostream>
#include <list>
#include <optional>
#include <unordered_map>
class Cache {
    size_t capacity;
    std::list<std::pair<int, int>> items;
    std::unordered_map<int, decltype(items)::iterator> index;

public:
    explicit Cache(size_t n) : capacity(n) {}
    std::optional<int> get(int key) {
        auto it = index.find(key);
        if (it == index.end()) return std::nullopt;
        items.splice(items.begin(), items, it->second);
        return it->second->second;
    }
    void put(int key, int value) {
        if (items.size() == capacity) {
            index.erase(items.back().first);
            items.pop_back();
        }
        items.emplace_front(key, value);
        index[key] = items.begin();
    }
};
int main() {
    Cache cache(3);
    for (int key : {1, 2, 3, 1, 4, 2, 1, 5, 3}) {
        auto hit = cache.get(key);
        std::cout << hit.value_or(-1) << ' ';
        if (!hit) cache.put(key, key * key);
    }
}
