// stdin: it was the best of times it was the worst of times it was the age of wisdom
// stdin: it was the age of foolishness it was the epoch of belief incredulity season light darkness
#include <iostream>
#include <string>
#include <unordered_map>
int main() {
    std::unordered_map<std::string, int> counts;
    for (std::string word; std::cin >> word;) ++counts[word];
    counts.erase("of");
    for (auto& entry : counts) std::cout << entry.first << '=' << entry.second << ' ';
    std::cout << '\n'
              << counts.bucket_count() << ' ' << counts.load_factor() << ' ' << counts.bucket("age")
              << '\n';
}
