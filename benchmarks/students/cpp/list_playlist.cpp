#include <iostream>
#include <list>
#include <string>
#include <forward_list>
using namespace std;

template <class C>
void show(const C& c) {
    for (auto& x : c) cout << x << ' ';
    cout << endl;
}
int main() {
    list<string> songs = {"Yesterday", "Angie", "Roxanne", "Angie"}, more = {"Creep", "Zombie"};
    songs.push_front("Help");
    songs.sort();
    songs.unique();
    songs.merge(more);
    show(songs);
    songs.reverse();
    songs.splice(songs.begin(), songs, prev(songs.end()));
    songs.remove_if([](const string& s) { return s.size() == 4; });
    show(songs);
    forward_list<int> f = {4, 1, 3};
    f.insert_after(f.begin(), 9);
    f.sort();
    f.reverse();
    show(f);
}
