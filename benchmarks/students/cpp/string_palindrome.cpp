// stdin: A man, a plan, a canal: Panama
// stdin: Hello there
#include <algorithm>
#include <cctype>
#include <iostream>
#include <string>
using namespace std;

bool isPalindrome(string s) {
    s.erase(remove_if(s.begin(), s.end(), [](unsigned char c) { return !isalnum(c); }), s.end());
    transform(s.begin(), s.end(), s.begin(), ::tolower);
    return s == string(s.rbegin(), s.rend());
}
int main() {
    string line;
    while (getline(cin, line))
        cout << '"' << line << "\" " << (isPalindrome(line) ? "is" : "is not") << " a palindrome\n";
}
