// stdin: Bob 21
#include <iostream>
#include <string>
#include <sstream>
#include <cwctype>
int main() {
    std::wstring name;
    int age;
    std::wcin >> name >> age;
    for (auto& c : name) c = std::towupper(c);
    std::wstringstream text;
    text << name << L" is " << age << L", " << 1.5 << " m";
    std::wcout << text.str() + L"!" << std::to_wstring(name.size()) << std::endl;
}
