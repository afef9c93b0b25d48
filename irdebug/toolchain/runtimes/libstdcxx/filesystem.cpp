// The common operations of <filesystem> ([fs.op.funcs]), and its iterators.
#include "runtime.h"

#include <climits>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <vector>

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

namespace std::filesystem {

// Takes whether a call of the system failed, and passes that on.
static bool note(bool failed, error_code& error) {
    error = failed ? error_code(errno, generic_category()) : error_code();
    return failed;
}

// There are no symbolic links in the interpreter's file system.
file_status symlink_status(const path& file, error_code& error) noexcept {
    return status(file, error);
}
file_status symlink_status(const path& file) { return status(file); }

file_status status(const path& file, error_code& error) noexcept {
    struct stat found;
    if (note(stat(file.c_str(), &found), error))
        return file_status(errno == ENOENT || errno == ENOTDIR ? file_type::not_found
                                                               : file_type::none);
    file_type type = S_ISREG(found.st_mode)   ? file_type::regular
                     : S_ISDIR(found.st_mode) ? file_type::directory
                     : S_ISCHR(found.st_mode) ? file_type::character
                                              : file_type::unknown;
    return file_status(type, perms(found.st_mode) & perms::mask);
}

file_status status(const path& file) {
    error_code error;
    file_status found = status(file, error);
    if (!status_known(found)) throw filesystem_error("status", file, error);
    return found;
}

uintmax_t file_size(const path& file, error_code& error) noexcept {
    struct stat found;
    if (note(stat(file.c_str(), &found), error)) return -1;
    if (S_ISREG(found.st_mode)) return found.st_size;
    error = make_error_code(S_ISDIR(found.st_mode) ? errc::is_a_directory : errc::not_supported);
    return -1;
}

bool is_empty(const path& file, error_code& error) {
    bool empty = is_directory(file, error) ? directory_iterator(file, error) == directory_iterator()
                                           : file_size(file, error) == 0;
    return empty && !error;
}

bool create_directory(const path& folder, error_code& error) noexcept {
    if (!note(mkdir(folder.c_str(), 0777), error)) return true;
    if (error_code ignored; is_directory(folder, ignored)) error.clear();
    return false;
}

bool create_directories(const path& folder, error_code& error) {
    error = make_error_code(errc::invalid_argument);
    bool created = false;
    path so_far;
    for (const path& name : folder) {
        created |= create_directory(so_far /= name, error);
        if (error == errc::file_exists) error = make_error_code(errc::not_a_directory);
        if (error) return false;
    }
    return created;
}

bool remove(const path& file, error_code& error) noexcept {
    if (!note(::remove(file.c_str()), error)) return true;
    if (error == errc::no_such_file_or_directory) error.clear();
    return false;
}

uintmax_t remove_all(const path& file, error_code& error) {
    uintmax_t count = 0;
    if (is_directory(file, error))
        for (const path& inner : directory_iterator(file, error)) count += remove_all(inner, error);
    count += remove(file, error);
    return error ? -1 : count;
}

void rename(const path& from, const path& to, error_code& error) noexcept {
    note(::rename(from.c_str(), to.c_str()), error);
}

void resize_file(const path& file, uintmax_t size, error_code& error) noexcept {
    note(truncate(file.c_str(), size), error);
}

bool copy_file(const path& from, const path& to, copy_options options, error_code& error) {
    auto has = [&](copy_options option) { return (options & option) != copy_options::none; };
    struct stat source, target;
    if (note(stat(from.c_str(), &source), error)) return false;
    if (!S_ISREG(source.st_mode)) {
        error = make_error_code(errc::invalid_argument);
        return false;
    }
    if (stat(to.c_str(), &target) == 0) {
        if (source.st_ino == target.st_ino || options == copy_options::none)
            error = make_error_code(errc::file_exists);
        bool is_newer = tie(source.st_mtim.tv_sec, source.st_mtim.tv_nsec) >
                        tie(target.st_mtim.tv_sec, target.st_mtim.tv_nsec);
        if (error || has(copy_options::skip_existing)) return false;
        if (has(copy_options::update_existing) && !is_newer) return false;
    }
    ifstream in(from);
    ofstream out(to);
    if (note(!in || !out, error)) return false;
    out << in.rdbuf();
    return true;
}

path current_path(error_code& error) {
    char name[PATH_MAX];
    return note(!getcwd(name, sizeof name), error) ? "" : name;
}

void current_path(const path& folder, error_code& error) noexcept {
    note(chdir(folder.c_str()), error);
}

path absolute(const path& file, error_code& error) {
    if (!file.empty()) return current_path(error) / file;
    error = make_error_code(errc::invalid_argument);
    return {};
}

path canonical(const path& file, error_code& error) {
    char name[PATH_MAX];
    return note(!realpath(file.c_str(), name), error) ? "" : name;
}

path temp_directory_path(error_code& error) { return canonical("/tmp", error); }

// Made before a call that sets an error code, it throws that error once the call has returned.
struct Thrower {
    const char* problem;
    vector<path> paths;
    error_code error;

    ~Thrower() noexcept(false) {
        if (error && paths.size() == 2) throw filesystem_error(problem, paths[0], paths[1], error);
        if (error && paths.size() == 1) throw filesystem_error(problem, paths[0], error);
        if (error) throw filesystem_error(problem, error);
    }

    operator error_code&() { return error; }
};

#define THROWING(Result, name, problem) \
    Result name(const path& file) { return name(file, Thrower{problem, {file}}); }

THROWING(uintmax_t, file_size, "cannot get file size")
THROWING(bool, is_empty, "cannot check if file is empty")
THROWING(bool, create_directory, "cannot create directory")
THROWING(bool, create_directories, "cannot create directories")
THROWING(bool, remove, "cannot remove")
THROWING(uintmax_t, remove_all, "cannot remove all")
THROWING(path, absolute, "cannot make absolute path")
THROWING(path, canonical, "cannot make canonical path")

path current_path() { return current_path(Thrower{"cannot get current path"}); }
void current_path(const path& folder) { current_path(folder, Thrower{"cannot set current path"}); }
path temp_directory_path() { return temp_directory_path(Thrower{"temp_directory_path"}); }

void rename(const path& from, const path& to) {
    rename(from, to, Thrower{"cannot rename", {from, to}});
}

void resize_file(const path& file, uintmax_t size) {
    resize_file(file, size, Thrower{"cannot resize file", {file}});
}

bool copy_file(const path& from, const path& to, copy_options options) {
    return copy_file(from, to, options, Thrower{"cannot copy file", {from, to}});
}

inline namespace __cxx11 {

// A folder's entries, all read at once.
struct _Dir {
    vector<directory_entry> entries;
    size_t at = 0;

    _Dir(const path& folder, error_code& error) {
        DIR* listing = opendir(folder.c_str());
        if (note(!listing, error)) return;
        while (dirent* found = readdir(listing))
            if (string_view name = found->d_name; name != "." && name != "..")
                entries.emplace_back(folder / name);
        closedir(listing);
    }

    bool is_done() const { return at == entries.size(); }
};

directory_iterator::directory_iterator(const path& folder, directory_options, error_code* error) {
    Thrower otherwise{"directory iterator cannot open directory", {folder}};
    _M_dir = __make_shared<_Dir>(folder, error ? *error : otherwise.error);
    if (_M_dir->is_done()) _M_dir.reset();
}

const directory_entry& directory_iterator::operator*() const noexcept {
    return _M_dir->entries[_M_dir->at];
}

directory_iterator& directory_iterator::operator++() {
    ++_M_dir->at;
    if (_M_dir->is_done()) _M_dir.reset();
    return *this;
}

directory_iterator& directory_iterator::increment(error_code& error) {
    error.clear();
    return ++*this;
}

using Walk = recursive_directory_iterator;

struct Walk::_Dir_stack : vector<_Dir> {
    directory_options options;
    bool enters_next = true;
};

// Leaves the folders that are done.
static void settle(Walk& walk) {
    auto& open = *walk._M_dirs;
    while (open.back().is_done()) {
        open.pop_back();
        if (open.empty()) return walk._M_dirs.reset();
        ++open.back().at;
    }
}

Walk::recursive_directory_iterator(const path& folder, directory_options options, error_code* error)
    : _M_dirs(__make_shared<_Dir_stack>()) {
    Thrower otherwise{"recursive directory iterator cannot open directory", {folder}};
    _M_dirs->options = options;
    _M_dirs->emplace_back(folder, error ? *error : otherwise.error);
    settle(*this);
}

Walk::~recursive_directory_iterator() = default;
Walk& Walk::operator=(const Walk&) noexcept = default;
Walk& Walk::operator=(Walk&&) noexcept = default;
directory_options Walk::options() const noexcept { return _M_dirs->options; }
int Walk::depth() const noexcept { return _M_dirs->size() - 1; }
bool Walk::recursion_pending() const noexcept { return _M_dirs->enters_next; }
void Walk::disable_recursion_pending() noexcept { _M_dirs->enters_next = false; }
Walk& Walk::operator++() {
    return increment(Thrower{"cannot increment recursive directory iterator"});
}

const directory_entry& Walk::operator*() const noexcept {
    return _M_dirs->back().entries[_M_dirs->back().at];
}

Walk& Walk::increment(error_code& error) {
    error.clear();
    if (__exchange(_M_dirs->enters_next, true) && (*this)->is_directory())
        _M_dirs->push_back(_Dir(**this, error));
    else
        ++_M_dirs->back().at;
    settle(*this);
    return *this;
}

void Walk::pop() {
    _M_dirs->back().at = _M_dirs->back().entries.size();
    _M_dirs->enters_next = true;
    settle(*this);
}

}  // namespace __cxx11
}  // namespace std::filesystem

template class std::__shared_ptr<std::filesystem::_Dir>;
template class std::__shared_ptr<std::filesystem::Walk::_Dir_stack>;
template class std::__shared_ptr<const std::filesystem::filesystem_error::_Impl>;
