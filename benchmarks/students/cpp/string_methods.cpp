#include <iostream>
#include <string>
using namespace std;

int main() {
    string s = "The rain in Spain stays mainly in the plain";
    cout << s.length() << ' ' << s.find("ain") << ' ' << s.rfind("ain") << ' '
         << (s.find("xyz") == string::npos) << endl;
    for (size_t p = 0; (p = s.find("ain", p)) != string::npos; p += 4) s.replace(p, 3, "AINE");
    cout << s << endl;
    s.insert(4, "cold ").erase(0, 4).append(3, '!');
    cout << s.substr(0, s.find_first_of(" ")) << '|' << s.substr(s.find_last_of(' ') + 1) << endl;
    string t(5, '*');
    t += s[0];
    t.swap(s);
    s.pop_back();
    s.resize(8, '.');
    cout << s << s.compare(t) << (s < t) << t.front() << t.back() << ' ' << s.capacity() << endl;
}
