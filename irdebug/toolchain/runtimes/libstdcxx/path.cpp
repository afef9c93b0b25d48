// std::filesystem::path ([fs.class.path]), where there are no root names.
#include "runtime.h"

#include <filesystem>
#include <vector>

namespace std::filesystem {

// A path of one component has no list. The header reads its type from the pointer's low bits.
struct path::_List::_Impl : vector<_Cmpt> {};

path::_List::_List() { type(_Type::_Filename); }
path::_List::_List(const _List& other) { *this = other; }
void path::_List::type(_Type single) noexcept { _M_impl.reset((_Impl*)uintptr_t(single)); }

void path::_List::_Impl_deleter::operator()(_Impl* list) const noexcept {
    if (uintptr_t(list) > uintptr_t(_Type::_Filename)) delete list;
}

path::_List& path::_List::operator=(const _List& other) {
    if (other.type() == _Type::_Multi)
        _M_impl.reset(new _Impl(*other._M_impl));
    else
        type(other.type());
    return *this;
}

auto path::_List::begin() const noexcept -> const_iterator { return _M_impl->data(); }
auto path::_List::end() const noexcept -> const_iterator { return begin() + _M_impl->size(); }

// A separator at the end is followed by an empty name.
void path::_M_split_cmpts() {
    string_view text = _M_pathname;
    size_t start = text.find_first_not_of('/');
    if (text.find('/') == text.npos) return _M_cmpts.type(_Type::_Filename);
    if (start == text.npos) return _M_cmpts.type(_Type::_Root_dir);
    auto* parts = new _List::_Impl;
    _M_cmpts._M_impl.reset(parts);
    if (start > 0) parts->emplace_back("/", _Type::_Root_dir, 0);
    while (true) {
        size_t end = text.find('/', start);
        parts->emplace_back(text.substr(start, end - start), _Type::_Filename, start);
        if (end == text.npos) return;
        start = min(text.find_first_not_of('/', end), text.size());
    }
}

path& path::operator=(const path& other) { return *this = path(other); }

path& path::operator/=(const path& other) {
    _M_append(other.native());
    return *this;
}

path& path::operator+=(const path& other) { return *this += other.native(); }
void path::_M_concat(string_view more) { *this = string_type(native()).append(more); }

void path::_M_append(string_view more) {
    if (more.starts_with('/'))
        *this = string_type(more);
    else
        _M_concat((has_filename() ? "/" : "") + string_type(more));
}

bool path::has_root_name() const noexcept { return false; }
bool path::has_root_directory() const noexcept { return native().starts_with('/'); }
bool path::has_root_path() const noexcept { return has_root_directory(); }
bool path::has_relative_path() const noexcept { return !relative_path().empty(); }
bool path::has_parent_path() const noexcept { return !parent_path().empty(); }
bool path::has_filename() const noexcept { return !empty() && native().back() != '/'; }

path path::root_name() const { return {}; }
path path::root_directory() const { return has_root_directory() ? "/" : ""; }
path path::root_path() const { return root_directory(); }

path path::relative_path() const {
    return native().substr(min(native().find_first_not_of('/'), native().size()));
}

path path::parent_path() const {
    if (_M_type() != _Type::_Multi) return has_root_directory() ? *this : path();
    const _Cmpt& last_kept = _M_cmpts.end()[-2];
    return native().substr(0, last_kept._M_pos + last_kept.native().size());
}

// The name of the file, and where its extension starts.
pair<const path::string_type*, size_t> path::_M_find_extension() const noexcept {
    if (!has_filename()) return {};
    const string_type& name = (--end())->native();
    size_t dot = name.rfind('.');
    return {&name, dot == 0 || name == ".." ? name.npos : dot};
}

path& path::remove_filename() { return *this = native().substr(0, native().rfind('/') + 1); }
path& path::replace_filename(const path& name) { return remove_filename() /= name; }

path& path::replace_extension(const path& added) {
    string_type kept = native().substr(0, native().size() - extension().native().size());
    bool needs_dot = !added.empty() && added.native()[0] != '.';
    return *this = kept + (needs_dot ? "." : "") + added.native();
}

int path::compare(string_view other) const noexcept { return compare(path(other)); }

int path::compare(const path& other) const noexcept {
    if (int order = has_root_directory() - other.has_root_directory()) return order;
    path ours = relative_path(), theirs = other.relative_path();
    auto one = ours.begin(), another = theirs.begin();
    for (; one != ours.end() && another != theirs.end(); ++one, ++another)
        if (int order = one->native().compare(another->native())) return order;
    return (one != ours.end()) - (another != theirs.end());
}

size_t hash_value(const path& hashed) noexcept {
    size_t value = 0;
    for (const path& part : hashed.relative_path())
        value = value * 31 + hash<string>()(part.native());
    return value;
}

// The steps of [fs.path.generic].
path path::lexically_normal() const {
    if (!has_relative_path()) return *this;
    vector<string_type> names;
    bool ends_in_separator = false;
    for (const path& part : relative_path()) {
        const string_type& name = part.native();
        bool cancels =
            name == ".." && (names.empty() ? has_root_directory() : names.back() != "..");
        ends_in_separator = cancels || name.empty() || name == ".";
        if (cancels && !names.empty()) names.pop_back();
        if (!ends_in_separator) names.push_back(name);
    }
    path normal = root_path();
    for (const string_type& name : names) normal /= name;
    if (ends_in_separator && !names.empty() && names.back() != "..") normal /= "";
    return normal.empty() ? "." : normal;
}

path path::lexically_relative(const path& base) const {
    if (is_absolute() != base.is_absolute()) return {};
    auto [ours, theirs] = std::mismatch(begin(), end(), base.begin(), base.end());
    int climbs = 0;
    for (; theirs != base.end(); ++theirs)
        if (!theirs->empty() && *theirs != ".") climbs += *theirs == ".." ? -1 : 1;
    if (climbs < 0) return {};
    if (climbs == 0 && (ours == end() || ours->empty())) return ".";
    path relative;
    while (climbs-- > 0) relative /= "..";
    while (ours != end()) relative /= *ours++;
    return relative;
}

path path::lexically_proximate(const path& base) const {
    path relative = lexically_relative(base);
    return relative.empty() ? *this : relative;
}

struct filesystem_error::_Impl {
    string text;
    path first, second;
};

template <class... Paths>
static auto describe(const char* problem, const Paths&... paths) {
    string text = "filesystem error: " + string(problem);
    ((text += " [" + paths.native() + "]"), ...);
    return __make_shared<filesystem_error::_Impl>(filesystem_error::_Impl{text, paths...});
}

filesystem_error::filesystem_error(const string& text, error_code code)
    : system_error(code, text), _M_impl(describe(system_error::what())) {}

filesystem_error::filesystem_error(const string& text, const path& one, error_code code)
    : system_error(code, text), _M_impl(describe(system_error::what(), one)) {}

filesystem_error::filesystem_error(const string& text, const path& one, const path& other,
                                   error_code code)
    : system_error(code, text), _M_impl(describe(system_error::what(), one, other)) {}

filesystem_error::~filesystem_error() = default;
const path& filesystem_error::path1() const noexcept { return _M_impl->first; }
const path& filesystem_error::path2() const noexcept { return _M_impl->second; }
const char* filesystem_error::what() const noexcept { return _M_impl->text.c_str(); }

}  // namespace std::filesystem
