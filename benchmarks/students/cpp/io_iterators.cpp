// stdin: 5 3 9 1 3 7
#include <algorithm>
#include <iostream>
#include <iterator>
#include <vector>
int main() {
    std::vector<int> v{std::istream_iterator<int>(std::cin), std::istream_iterator<int>()};
    std::sort(v.begin(), v.end());
    std::unique_copy(v.begin(), v.end(), std::ostream_iterator<int>(std::cout, ", "));
    std::cout << std::endl;
}
