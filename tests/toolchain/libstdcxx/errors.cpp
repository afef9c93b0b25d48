#include <bitset>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <vector>

#include "check.h"

using namespace std;

int main() {
    THROWN(vector<int>(2).at(5));
    THROWN(vector<int>().reserve(-1));
    THROWN(map<int, int>().at(1));
    THROWN(string("abc").substr(4));
    THROWN(stoi("x"));
    THROWN(stoi("99999999999"));
    THROWN(bitset<3>("12"));
    THROWN(function<void()>()());
    THROWN(shared_ptr<int>(weak_ptr<int>()));
    THROWN(thread().join());
    THROWN(future<int>().get());
    THROWN(locale("no such"));
    THROWN(istringstream in; in.exceptions(ios::failbit); in.get());
    THROWN(throw ios::failure("text"));
    THROWN(throw system_error(ENOENT, system_category(), "text"));
    THROWN(throw exception());
    THROWN(throw bad_exception());
    THROWN(__throw_bad_alloc());
    THROWN(__throw_bad_array_new_length());
    THROWN(__throw_bad_cast());
    THROWN(__throw_bad_typeid());
    THROWN(__throw_domain_error("a"));
    THROWN(__throw_range_error("b"));
    THROWN(__throw_overflow_error("c"));
    THROWN(__throw_underflow_error("d"));
    THROWN(__throw_ios_failure("e", ENOENT));
    for (int code = 0; code < 13; ++code)
        THROWN(__throw_regex_error(regex_constants::error_type(code)));
    for (int code = 0; code < 6; ++code) THROWN(__throw_future_error(code));

    runtime_error one("one"), other = one;
    one = runtime_error("two");
    other = other;
    runtime_error moved = std::move(one);
    printf("%s %s\n", other.what(), moved.what());

    for (int code = 0; code < 140; ++code)
        putchar(*error_code(code, system_category()).default_error_condition().category().name());
    printf(" %d\n", error_code(EDOM, system_category()) == errc::argument_out_of_domain);
}
