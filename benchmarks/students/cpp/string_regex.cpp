#include <iostream>
#include <regex>
#include <string>
using namespace std;

int main() {
    regex email(R"((\w+)@(\w+)\.com)");
    string text = "ann@uni.com, bob@x.org";
    smatch m;
    if (regex_search(text, m, email))
        cout << m[1] << " at " << m[2] << " from " << m.position() << endl;
    cout << regex_replace(text, regex("[aeiou]"), "*") << endl;
    cout << regex_match("AB12", regex("[a-z]+\\d{2}", regex::icase)) << endl;
    try {
        regex broken("(a");
    } catch (const regex_error& e) {
        cout << e.what() << endl;
    }
}
