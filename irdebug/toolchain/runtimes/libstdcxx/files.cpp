// The file under a filebuf. The filebuf has the buffer, so this reads and writes the descriptor.
#include "runtime.h"

#include <cstdio>
#include <fstream>

#include <unistd.h>

namespace irdebug {

// The table in [filebuf.members]; null for a combination that it lacks.
static const char* stdio_mode(ios_base::openmode mode) {
    constexpr int in = ios_base::in, out = ios_base::out, trunc = ios_base::trunc;
    constexpr int app = ios_base::app, noreplace = 1 << 6;  // _S_noreplace, from release 12
    switch (int(mode) & (in | out | trunc | app | noreplace)) {
        case in: return "r";
        case in | out: return "r+";
        case out:
        case out | trunc: return "w";
        case out | noreplace:
        case out | trunc | noreplace: return "wx";
        case in | out | trunc: return "w+";
        case in | out | trunc | noreplace: return "w+x";
        case app:
        case out | app: return "a";
        case in | app:
        case in | out | app: return "a+";
    }
    return nullptr;
}

}  // namespace irdebug

namespace std {

__basic_file<char>::__basic_file(__c_lock*) noexcept : _M_cfile(), _M_cfile_created() {}
__basic_file<char>::~__basic_file() { close(); }

__basic_file<char>* __basic_file<char>::open(const char* name, ios_base::openmode mode, int) {
    const char* letters = irdebug::stdio_mode(mode);
    if (!letters || is_open()) return nullptr;
    _M_cfile = fopen(name, letters);
    _M_cfile_created = true;
    return is_open() ? this : nullptr;
}

__basic_file<char>* __basic_file<char>::sys_open(int descriptor, ios_base::openmode mode) noexcept {
    const char* letters = irdebug::stdio_mode(mode);
    if (!letters || is_open()) return nullptr;
    _M_cfile = fdopen(descriptor, letters);
    _M_cfile_created = true;
    return is_open() ? this : nullptr;
}

__basic_file<char>* __basic_file<char>::sys_open(FILE* borrowed, ios_base::openmode) {
    if (!borrowed || is_open() || fflush(borrowed)) return nullptr;
    _M_cfile = borrowed;
    _M_cfile_created = false;
    return this;
}

__basic_file<char>* __basic_file<char>::close() {
    FILE* closing = __exchange(_M_cfile, nullptr);
    return !closing || (_M_cfile_created && fclose(closing)) ? nullptr : this;
}

bool __basic_file<char>::is_open() const noexcept { return _M_cfile; }
int __basic_file<char>::fd() noexcept { return fileno(_M_cfile); }
FILE* __basic_file<char>::file() noexcept { return _M_cfile; }
int __basic_file<char>::sync() { return fflush(_M_cfile); }

streamsize __basic_file<char>::xsgetn(char* to, streamsize room) { return read(fd(), to, room); }

streamsize __basic_file<char>::xsputn(const char* bytes, streamsize count) {
    return count ? max<streamsize>(write(fd(), bytes, count), 0) : 0;
}

streamsize __basic_file<char>::xsputn_2(const char* first, streamsize first_count,
                                        const char* second, streamsize second_count) {
    streamsize written = xsputn(first, first_count);
    return written < first_count ? written : written + xsputn(second, second_count);
}

streamoff __basic_file<char>::seekoff(streamoff offset, ios_base::seekdir from) noexcept {
    return lseek(fd(), offset, from);
}

streamsize __basic_file<char>::showmanyc() {
    streamoff here = seekoff(0, ios_base::cur);
    if (here < 0) return 0;
    streamoff end = seekoff(0, ios_base::end);
    seekoff(here, ios_base::beg);
    return max<streamoff>(end - here, 0);
}

}  // namespace std
