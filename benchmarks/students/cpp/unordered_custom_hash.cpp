#include <iostream>
#include <unordered_set>
#include <unordered_map>
#include <string>
using namespace std;

struct Point {
    int x, y;
    bool operator==(const Point& o) const { return x == o.x && y == o.y; }
};
template <>
struct std::hash<Point> {
    size_t operator()(const Point& p) const { return hash<int>()(p.x) ^ (hash<int>()(p.y) << 1); }
};
int main() {
    unordered_set<Point> seen;
    Point p{0, 0};
    for (char c : string("RRUULDDRRUULLLLDDDRRRRRUUUU")) {
        p.x += (c == 'R') - (c == 'L');
        p.y += (c == 'U') - (c == 'D');
        if (!seen.insert(p).second) cout << "again ";
    }
    for (auto q : seen) cout << '(' << q.x << ',' << q.y << ')';
    unordered_multimap<double, char> m{{0.5, 'a'}, {2.25, 'b'}, {0.5, 'c'}};
    for (auto& e : m) cout << ' ' << e.first << e.second;
    cout << endl;
}
