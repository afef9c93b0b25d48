// stdin: The quick brown fox
// stdin:
// stdin:   jumps over 2 lazy dogs.
#include <iostream>
#include <cctype>
using namespace std;

int main() {
    int lines = 0, words = 0, letters = 0, digits = 0;
    bool inWord = false;
    char ch;
    while (cin.get(ch)) {
        if (ch == '\n') lines++;
        if (isalpha(ch)) letters++;
        if (isdigit(ch)) digits++;
        if (isspace(ch))
            inWord = false;
        else if (!inWord) {
            inWord = true;
            words++;
        }
    }
    cout << lines << " " << words << " " << letters << " " << digits << " eof=" << cin.eof()
         << endl;
    return lines;
}
