#include <string>
#include <unordered_map>
#include <unordered_set>

#include "check.h"

int main() {
    std::string text;
    for (int length = 0; length < 20; ++length, text += char(pick(256)))
        printf("%zx\n", std::hash<std::string>()(text));
    printf("%zx %zx\n", std::hash<double>()(1.5), std::hash<float>()(-2));

    std::__detail::_Prime_rehash_policy policy;
    for (size_t wanted = 0; wanted <= 4294967291; wanted = policy._M_next_bkt(wanted) + 1)
        printf("%zu ", policy._M_next_bkt(wanted));

    for (int round = 0; round < 3 * ROUNDS; ++round) {
        std::unordered_map<std::string, int> words;
        std::unordered_multiset<int> numbers(pick(2) ? pick(30) : 0);
        numbers.max_load_factor(0.25f * (1 + pick(12)));
        for (int step = pick(60); step > 0; --step) {
            ++words[std::to_string(pick(90))];
            switch (pick(20)) {
                case 0: numbers.reserve(pick(90)); break;
                case 1: numbers.rehash(pick(90)); break;
                case 2: numbers.erase(pick(50)); break;
                case 3: numbers.insert({1, 20, 300, 4000, 50000}); break;
                case 4: numbers.max_load_factor(0.3f * (1 + pick(6))); break;
                default: numbers.insert(pick(50));
            }
            printf("%zu,%zu ", words.bucket_count(), numbers.bucket_count());
        }
        for (auto& word : words) printf("%s ", word.first.c_str());
        for (int number : numbers) printf("%d ", number);
        puts("");
    }
}
