#include <exception>
#include <iostream>
#include <sstream>
#include <string>
using namespace std;

class InsufficientFunds : public exception {
    string message;

public:
    InsufficientFunds(double missing) {
        ostringstream s;
        s << "short by " << missing;
        message = s.str();
    }
    const char* what() const noexcept override { return message.c_str(); }
};
struct ParseError : runtime_error {
    int line;
    ParseError(int l) : runtime_error("bad line"), line(l) {}
};
void risky(int n) {
    if (n == 0) throw InsufficientFunds(12.5);
    if (n == 1) throw ParseError(7);
    if (n == 2) throw 404;
    if (n == 3) throw "a C string";
    if (n == 4) throw string("a std::string");
    throw 1.5;
}
int main() {
    for (int i = 0; i < 6; i++) {
        try {
            risky(i);
        } catch (ParseError e) {
            cout << e.what() << e.line << endl;
        } catch (const exception& e) {
            cout << e.what() << endl;
        } catch (int code) {
            cout << code << endl;
        } catch (const char* s) {
            cout << s << endl;
        } catch (string& s) {
            cout << s << endl;
        } catch (...) {
            cout << "something else" << endl;
        }
    }
}
