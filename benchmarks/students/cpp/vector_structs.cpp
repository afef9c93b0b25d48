#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Student {
    char initial;
    double gpa;
    bool enrolled;
    int id;
};
int main() {
    vector<Student> all;
    for (int i = 0; i < 24; i++) {
        Student s;
        s.initial = 'A' + i;
        s.gpa = (i * 37 % 21) / 5.0;
        s.enrolled = i % 3;
        s.id = 1000 + i;
        all.push_back(s);
    }
    sort(all.begin(), all.end(), [](Student a, Student b) { return a.gpa > b.gpa; });
    stable_partition(all.begin(), all.end(), [](const Student& s) { return s.enrolled; });
    for (const Student& s : all)
        cout << s.initial << s.id << ':' << setprecision(2) << s.gpa << ' ';
    cout << endl;
}
