// std: c++14
// stdin: name,age,score
// stdin: Ann,20,91.5
// stdin: Bo,22,78
#include <iostream>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

vector<string> split(const string& line, char sep) {
    vector<string> cells;
    stringstream ss(line);
    string cell;
    while (getline(ss, cell, sep)) cells.push_back(cell);
    return cells;
}
int main() {
    string line;
    getline(cin, line);
    auto header = split(line, ',');
    ostringstream out;
    while (getline(cin, line)) {
        auto row = split(line, ',');
        out.str("");
        for (size_t i = 0; i < row.size(); ++i) out << header[i] << "=" << row[i] << ";";
        cout << out.str() << endl;
    }
}
