// stdin: 12 word 3.5
// stdin: the rest
// stdin: xyz
#include <iomanip>
#include <iostream>
#include <limits>
#include <sstream>

#include "check.h"

using namespace std;

void read_one(istream& in) {
    char chars[64] = "old";
    string text = "old";
    int integer = 9;
    double real = 9;
    ostringstream sink;
    int action = pick(15), size = pick(6);
    switch (action) {
        case 0: in >> text; break;
        case 1: in >> setw(size) >> text; break;
        case 2: in >> setw(size) >> chars; break;
        case 3: getline(in, text); break;
        case 4: getline(in, text, '1'); break;
        case 5: in.getline(chars, size); break;
        case 6: in.ignore(size); break;
        case 7: in.ignore(size, '\n'); break;
        case 8: in.ignore(numeric_limits<streamsize>::max(), ' '); break;
        case 9: in >> integer; break;
        case 10: in >> real; break;
        case 11: in >> sink.rdbuf(); break;
        case 12: in.unget(); break;
        case 13: in.get(chars, size + 1); break;
        case 14: in >> ws; break;
    }
    printf("%d/%d: %d %td %td [%s] [%s] [%s] %d %g\n", action, size, in.rdstate(), in.gcount(),
           in.width(), chars, text.c_str(), sink.str().c_str(), integer, real);
    if (pick(2)) in.clear();
}

template <class Number>
void read_number(const string& text) {
    istringstream in(text);
    Number number = 9;
    in >> (pick(5) ? dec : hex) >> number;
    printf("%d %.20Lg %td|", in.rdstate(), (long double)number, in.rdbuf()->in_avail());
}

void read_numbers() {
    const char* pieces[] = {"-",
                            "+",
                            "0",
                            "7",
                            ".",
                            "e",
                            "E-",
                            "32768",
                            "2147483648",
                            "4294967295",
                            "9223372036854775808",
                            "18446744073709551615",
                            " ",
                            ","};
    string text;
    for (int count = pick(5); count > 0; --count) text += pieces[pick(14)];
    read_number<short>(text);
    read_number<int>(text);
    read_number<unsigned>(text);
    read_number<long>(text);
    read_number<unsigned long long>(text);
    read_number<float>(text);
    read_number<double>(text);
    puts(text.c_str());
}

int main() {
    for (int round = 0; round < 10 * ROUNDS; ++round) read_numbers();

    const char* pieces[] = {"1", "23", " ", "\n", "ab", "-", ".", "e", "e999", "\xff", "\t"};
    for (int round = 0; round < 15 * ROUNDS; ++round) {
        string text;
        for (int count = pick(9); count > 0; --count) text += pieces[pick(11)];
        istringstream in(text);
        printf("[%s]\n", to_string(text.size()).c_str());
        for (int step = 0; step < 4; ++step) read_one(in);
    }

    int number;
    string word;
    double real;
    cin >> number;
    cout << char(cin.unget().get());
    cin >> word;
    cout << number << word << scanf("%lf", &real) << real << cin.peek() << endl;
    getline(cin >> ws, word);
    cout << word << char(cin.get()) << cin.unget().good() << char(getchar());
    cout << cin.putback('!').rdbuf() << cin.get() << cin.rdstate() << endl;
}
