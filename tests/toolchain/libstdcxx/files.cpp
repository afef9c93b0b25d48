#include <fstream>
#include <iostream>
#include <iterator>

#include "check.h"

using namespace std;

string content() {
    ifstream in("data");
    return in ? string(istreambuf_iterator<char>(in), {}) : "none";
}

int main() {
    for (bool exists : {false, true}) {
        for (int bits = 0; bits < 32; bits += ROUNDS > 1 ? 1 : 3) {
            remove("data");
            if (exists) ofstream("data") << "old text";
            ios::openmode mode{}, flags[] = {ios::in, ios::out, ios::trunc, ios::app, ios::ate};
            for (int bit = 0; bit < 5; ++bit)
                if (bits >> bit & 1) mode |= flags[bit];
            fstream file("data", mode);
            cout << bits << ' ' << file.is_open() << ' ' << file.tellp() << ' ';
            string word;
            file << "new";
            file.seekg(1) >> word;
            cout << word << ' ' << file.rdstate() << ' ';
            file.close();
            cout << content() << endl;
        }
    }

    string large(20000, 'x');
    ofstream("data", ios::binary).put('a').write(large.data(), large.size());
    ifstream in("data");
    cout << in.rdbuf()->in_avail() << ' ' << in.read(&large[0], 15000).gcount() << ' ' << in.tellg()
         << ' ' << in.read(&large[0], 15000).gcount() << ' ' << in.rdstate() << endl;

    wofstream("data") << L"wide " << 42 << endl;
    wstring line;
    wifstream wide("data");
    getline(wide, line);
    cout << content() << line.size() << endl;
}
