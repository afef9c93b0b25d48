// The members that these classes have only before C++20, such as a str() for lvalues and rvalues
// alike. This file is compiled as C++98, apart from the others.
#include <sstream>

#define OLD_MEMBERS(C)                          \
    template class std::basic_string<C>;        \
    template class std::basic_streambuf<C>;     \
    template class std::basic_ios<C>;           \
    template class std::basic_stringbuf<C>;     \
    template class std::basic_istringstream<C>; \
    template class std::basic_ostringstream<C>; \
    template class std::basic_stringstream<C>;

OLD_MEMBERS(char)
OLD_MEMBERS(wchar_t)
