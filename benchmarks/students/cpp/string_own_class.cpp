// std: c++11
#include <cstring>
#include <iostream>
#include <utility>
class MyString {
    char* data;
    size_t len;

public:
    MyString(const char* s = "") : data(new char[strlen(s) + 1]), len(strlen(s)) {
        strcpy(data, s);
    }
    MyString(const MyString& o) : MyString(o.data) { std::cout << "copy\n"; }
    MyString(MyString&& o) noexcept : data(o.data), len(o.len) {
        o.data = nullptr;
        std::cout << "move\n";
    }
    ~MyString() { delete[] data; }
    MyString& operator=(MyString o) {
        std::swap(data, o.data);
        std::swap(len, o.len);
        return *this;
    }
    MyString operator+(const MyString& o) const {
        MyString r;
        delete[] r.data;
        r.len = len + o.len;
        r.data = new char[r.len + 1];
        strcat(strcpy(r.data, data), o.data);
        return r;
    }
    friend std::ostream& operator<<(std::ostream& os, const MyString& s) { return os << s.data; }
};
int main() {
    MyString a("Rule of "), b = a, c;
    c = b + "five";
    MyString d = std::move(c);
    std::cout << d << std::endl;
}
