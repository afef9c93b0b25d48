// cin, cout and their kin, in place of libc++'s iostream.cpp, which sets up all eight at once.
// An inline variable has a constructor of its own, and that runs only in a program that names it.
#include "std_stream.h"

#include <istream>
#include <ostream>

_LIBCPP_BEGIN_NAMESPACE_STD

// The stream comes first, since programs declare the whole as a stream. Being in unions, it and
// its buffer are never destroyed, so that any destructor can still print.
template <class Stream, class Buffer>
struct Console {
    union { Stream stream; };
    union { Buffer buffer; };
    mbstate_t state{};

    Console(FILE* file) {
        new (&buffer) Buffer(file, &state);
        new (&stream) Stream(&buffer);
    }
    ~Console() {}
};

template <class Char>
struct Output : Console<basic_ostream<Char>, __stdoutbuf<Char>> {
    Output(FILE* file) : Output::Console(file) {
        this->stream.fill();  // the first call stores it, and threads must not race to do that
    }
    Output(FILE* file, Output& tied) : Output(file) {
        this->stream.tie(&tied.stream);
        this->stream.setf(ios_base::unitbuf);
    }
    ~Output() {
        if (!(this->stream.flags() & ios_base::unitbuf)) this->stream.flush();
    }
};

template <class Char>
struct Input : Console<basic_istream<Char>, __stdinbuf<Char>> {
    Input(Output<Char>& tied) : Input::Console(stdin) { this->stream.tie(&tied.stream); }
};

[[gnu::used]] inline Output<char> cout(stdout), cerr(stderr, cout), clog(stderr);
[[gnu::used]] inline Input<char> cin(cout);
[[gnu::used]] inline Output<wchar_t> wcout(stdout), wcerr(stderr, wcout), wclog(stderr);
[[gnu::used]] inline Input<wchar_t> wcin(wcout);

// A library's constructors run before any of the program's, so nothing is left to do.
ios_base::Init::Init() {}
ios_base::Init::~Init() {}

_LIBCPP_END_NAMESPACE_STD
