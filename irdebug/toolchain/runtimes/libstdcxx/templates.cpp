// Everything that the headers declare `extern template`. It comes last, after the specialisations.
#include "runtime.h"

#include <complex>
#include <fstream>
#include <iomanip>
#include <sstream>

#include <ext/stdio_sync_filebuf.h>

namespace std {

#define BOTH_WAYS(C, Manipulator)                                          \
    template basic_ostream<C>& operator<<(basic_ostream<C>&, Manipulator); \
    template basic_istream<C>& operator>>(basic_istream<C>&, Manipulator);

#define COMPLEX(C, Real)                                                            \
    template basic_ostream<C>& operator<<(basic_ostream<C>&, const complex<Real>&); \
    template basic_istream<C>& operator>>(basic_istream<C>&, complex<Real>&);

#define NUMBER(C, T)                                             \
    template basic_istream<C>& basic_istream<C>::_M_extract(T&); \
    template basic_ostream<C>& basic_ostream<C>::_M_insert(T);

#if _GLIBCXX_RELEASE >= 13
#define TRY_USE(...) template const __VA_ARGS__* __try_use_facet(const locale&) noexcept;
#else
#define TRY_USE(...)
#endif

#define LOOK_UP(category, ...)                                    \
    template const __VA_ARGS__& use_facet(const locale&);         \
    template bool has_facet<__VA_ARGS__>(const locale&) noexcept; \
    TRY_USE(__VA_ARGS__)

#define STRINGS(C)                                                                    \
    template class allocator<C>;                                                      \
    template class basic_string<C>;                                                   \
    template basic_istream<C>& operator>>(basic_istream<C>&, basic_string<C>&);       \
    template basic_ostream<C>& operator<<(basic_ostream<C>&, const basic_string<C>&); \
    template basic_istream<C>& getline(basic_istream<C>&, basic_string<C>&);

#define STREAMS(C)                                                                        \
    template class basic_streambuf<C>;                                                    \
    template class basic_ios<C>;                                                          \
    template class basic_istream<C>;                                                      \
    template class basic_ostream<C>;                                                      \
    template class basic_iostream<C>;                                                     \
    template class basic_stringbuf<C>;                                                    \
    template class basic_istringstream<C>;                                                \
    template class basic_ostringstream<C>;                                                \
    template class basic_stringstream<C>;                                                 \
    template class basic_filebuf<C>;                                                      \
    template class basic_ifstream<C>;                                                     \
    template class basic_ofstream<C>;                                                     \
    template class basic_fstream<C>;                                                      \
    template streamsize __copy_streambufs(basic_streambuf<C>*, basic_streambuf<C>*);      \
    template basic_ostream<C>& __ostream_insert(basic_ostream<C>&, const C*, streamsize); \
    template basic_istream<C>& ws(basic_istream<C>&);                                     \
    template basic_ostream<C>& endl(basic_ostream<C>&);                                   \
    template basic_ostream<C>& ends(basic_ostream<C>&);                                   \
    template basic_ostream<C>& flush(basic_ostream<C>&);                                  \
    template basic_istream<C>& operator>>(basic_istream<C>&, C&);                         \
    template basic_ostream<C>& operator<<(basic_ostream<C>&, C);                          \
    template basic_ostream<C>& operator<<(basic_ostream<C>&, const C*);                   \
    template basic_istream<C>& basic_istream<C>::_M_extract(unsigned short&);             \
    template basic_istream<C>& basic_istream<C>::_M_extract(unsigned&);                   \
    template basic_istream<C>& basic_istream<C>::_M_extract(float&);                      \
    template basic_istream<C>& basic_istream<C>::_M_extract(void*&);                      \
    template basic_ostream<C>& basic_ostream<C>::_M_insert(const void*);                  \
    NUMBER(C, bool)                                                                       \
    NUMBER(C, long)                                                                       \
    NUMBER(C, unsigned long)                                                              \
    NUMBER(C, long long)                                                                  \
    NUMBER(C, unsigned long long)                                                         \
    NUMBER(C, double)                                                                     \
    NUMBER(C, long double)                                                                \
    COMPLEX(C, float)                                                                     \
    COMPLEX(C, double)                                                                    \
    COMPLEX(C, long double)                                                               \
    BOTH_WAYS(C, _Setfill<C>)                                                             \
    BOTH_WAYS(C, _Setiosflags)                                                            \
    BOTH_WAYS(C, _Resetiosflags)                                                          \
    BOTH_WAYS(C, _Setbase)                                                                \
    BOTH_WAYS(C, _Setprecision)                                                           \
    BOTH_WAYS(C, _Setw)

#define FACETS(C)                                      \
    template class codecvt_byname<C, char, mbstate_t>; \
    template class numpunct<C>;                        \
    template class numpunct_byname<C>;                 \
    template class num_get<C>;                         \
    template class num_put<C>;                         \
    template class collate<C>;                         \
    template class collate_byname<C>;                  \
    template class __timepunct<C>;                     \
    template class time_get<C>;                        \
    template class time_get_byname<C>;                 \
    template class time_put<C>;                        \
    template class time_put_byname<C>;                 \
    template class moneypunct<C, false>;               \
    template class moneypunct<C, true>;                \
    template class moneypunct_byname<C, false>;        \
    template class moneypunct_byname<C, true>;         \
    template class money_get<C>;                       \
    template class money_put<C>;                       \
    template class messages<C>;                        \
    template class messages_byname<C>;                 \
    FACETS_OF(LOOK_UP, C)

STRINGS(char)
STREAMS(char)
FACETS(char)
template istream& operator>>(istream&, signed char&);
template istream& operator>>(istream&, unsigned char&);
template ostream& operator<<(ostream&, signed char);
template ostream& operator<<(ostream&, unsigned char);
template ostream& operator<<(ostream&, const signed char*);
template ostream& operator<<(ostream&, const unsigned char*);

STRINGS(wchar_t)
STREAMS(wchar_t)
FACETS(wchar_t)
template wostream& operator<<(wostream&, char);
template wostream& operator<<(wostream&, const char*);

}  // namespace std

template class __gnu_cxx::stdio_sync_filebuf<char>;
template class __gnu_cxx::stdio_sync_filebuf<wchar_t>;
