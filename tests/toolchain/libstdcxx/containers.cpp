#include <list>
#include <set>
#include <valarray>

#include "check.h"

template <class Container>
void show(const Container& all) {
    for (auto at = all.begin(); at != all.end(); ++at) printf("%d ", *at);
    for (auto at = all.rbegin(); at != all.rend(); ++at) printf("%d ", *at);
    puts("");
}

int main() {
    std::_Rb_tree<int, int, std::_Identity<int>, std::less<int>> tree;
    for (int step = 0; step < 150 * ROUNDS; ++step) {
        int range = step / 1000 % 2 ? 300 : 12;
        if (pick(2))
            tree._M_insert_equal(pick(range));
        else
            tree.erase(pick(range));
        if (step % 10 == 0 || ROUNDS > 1) printf("%d", tree.__rb_verify());
        if (step % 50 == 0) show(tree);
    }
    while (!tree.empty()) tree.erase(pick(2) ? tree.begin() : --tree.end());
    printf("%d\n", tree.__rb_verify());

    std::list<int> one, other;
    for (int step = 0; step < 50 * ROUNDS; ++step) {
        auto place = std::next(one.begin(), pick(one.size() + 1));
        switch (pick(9)) {
            case 0: one.swap(other); break;
            case 1: one.reverse(); break;
            case 2: one.splice(place, other); break;
            case 3: other.splice(other.begin(), one, place, one.end()); break;
            case 4: one.sort(); break;
            case 5: one.erase(place, one.end()); break;
            case 6: one.swap(one); break;
            default: one.insert(place, pick(100));
        }
        show(one);
    }

    std::valarray<int> numbers(40);
    for (int i = 0; i < 40; ++i) numbers[i] = i;
    for (int number : std::valarray<int>(numbers[std::gslice(3, {2, 4, 3}, {19, 4, 1})]))
        printf("%d ", number);
}
