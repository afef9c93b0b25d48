// std::locale. "C" is the only one with a name; a program can still add facets of its own.
#include "runtime.h"

#include <cstring>
#include <mutex>

namespace irdebug {

// From constants.cpp.
extern locale::_Impl classic_impl;
extern locale::_Impl* global_impl;
extern const locale classic_locale;

// From classic.cpp.
void build_classic_facets();
locale::category category_of(size_t index);

// The classic locale is not counted: that would order threads which merely use streams.
static locale::_Impl* share(locale::_Impl* impl) {
    if (impl != &classic_impl) impl->_M_add_reference();
    return impl;
}

static void release(locale::_Impl* impl) {
    if (impl != &classic_impl) impl->_M_remove_reference();
}

static void set_facet(const locale::facet*& slot, const locale::facet* facet) {
    if (facet) facet->_M_add_reference();
    if (slot) slot->_M_remove_reference();
    slot = facet;
}

static void grow(const locale::facet**& slots, size_t old_size, size_t new_size) {
    auto** larger = new const locale::facet*[new_size]();
    memcpy(larger, slots, old_size * sizeof *slots);
    delete[] slots;
    slots = larger;
}

// The environment is empty, so the user's preferred locale, "", is "C" too.
static void check_name(const char* name) {
    if (!name) __throw_runtime_error("locale::locale null not valid");
    if (*name && strcmp(name, "C") && strcmp(name, "POSIX"))
        __throw_runtime_error("locale::facet::_S_create_c_locale name not valid");
}

static mutex global_lock;

}  // namespace irdebug

// The headers switch to the "C" locale of the C library, which is always in use.
extern "C" locale_t __uselocale(locale_t same) noexcept { return same; }

namespace std {

const locale::category locale::none, locale::ctype, locale::numeric, locale::collate, locale::time,
    locale::monetary, locale::messages, locale::all;

locale::locale() noexcept : _M_impl(__atomic_load_n(&irdebug::global_impl, __ATOMIC_RELAXED)) {
    if (_M_impl == &irdebug::classic_impl) return;
    lock_guard locked(irdebug::global_lock);
    _M_impl = irdebug::share(irdebug::global_impl);
}

locale::locale(_Impl* owned) noexcept : _M_impl(owned) {}
locale::locale(const locale& other) noexcept : _M_impl(irdebug::share(other._M_impl)) {}
locale::locale(const char* name) : _M_impl(&irdebug::classic_impl) { irdebug::check_name(name); }

locale::locale(const locale& base, const char* name, category categories)
    : locale(base, locale(name), categories) {}

locale::locale(const locale& base, const locale& added, category categories) {
    if (categories & ~all)
        __throw_runtime_error("locale::_S_normalize_category category not found");
    _M_impl = new _Impl(*base._M_impl, 1);
    _M_impl->_M_replace_categories(added._M_impl, categories);
}

locale::~locale() noexcept { irdebug::release(_M_impl); }

const locale& locale::operator=(const locale& other) noexcept {
    irdebug::release(__exchange(_M_impl, irdebug::share(other._M_impl)));
    return *this;
}

string locale::name() const { return _M_impl->_M_names[0] ? "C" : "*"; }

bool locale::operator==(const locale& other) const noexcept {
    return _M_impl == other._M_impl || (_M_impl->_M_names[0] && other._M_impl->_M_names[0]);
}

const locale& locale::classic() { return irdebug::classic_locale; }

locale locale::global(const locale& next) {
    lock_guard locked(irdebug::global_lock);
    _Impl* shared = irdebug::share(next._M_impl);
    return locale(__atomic_exchange_n(&irdebug::global_impl, shared, __ATOMIC_RELAXED));
}

// Of the names only the first is used. The headers delete it when they add a facet.
locale::_Impl::_Impl(const _Impl& other, size_t references) : _M_refcount(references) {
    irdebug::build_classic_facets();
    _M_facets_size = other._M_facets_size;
    _M_facets = new const facet*[_M_facets_size]();
    _M_caches = new const facet*[_M_facets_size]();
    _M_names = new char*[1]{other._M_names[0] ? new char[2]{'C', '\0'} : nullptr};
    for (size_t index = 0; index < _M_facets_size; ++index)
        irdebug::set_facet(_M_facets[index], other._M_facets[index]);
}

locale::_Impl::~_Impl() noexcept {
    for (size_t index = 0; index < _M_facets_size; ++index) {
        irdebug::set_facet(_M_facets[index], nullptr);
        irdebug::set_facet(_M_caches[index], nullptr);
    }
    delete[] _M_facets;
    delete[] _M_caches;
    delete[] _M_names[0];
    delete[] _M_names;
}

// Facets change only in a fresh copy, which has no caches yet.
void locale::_Impl::_M_install_facet(const locale::id* id, const facet* added) {
    if (!added) return;
    size_t index = id->_M_id();
    if (index >= _M_facets_size) {
        irdebug::grow(_M_facets, _M_facets_size, index + 1);
        irdebug::grow(_M_caches, _M_facets_size, index + 1);
        _M_facets_size = index + 1;
    }
    irdebug::set_facet(_M_facets[index], added);
}

void locale::_Impl::_M_replace_facet(const _Impl* source, const locale::id* id) {
    size_t index = id->_M_id();
    if (index >= source->_M_facets_size || !source->_M_facets[index])
        __throw_runtime_error("locale::_Impl::_M_replace_facet");
    _M_install_facet(id, source->_M_facets[index]);
}

void locale::_Impl::_M_replace_categories(const _Impl* source, category categories) {
    for (size_t index = 0; index < irdebug::standard_facet_count; ++index)
        if (irdebug::category_of(index) & categories)
            irdebug::set_facet(_M_facets[index], source->_M_facets[index]);
    if (!source->_M_names[0]) delete[] __exchange(_M_names[0], nullptr);
}

void locale::_Impl::_M_install_cache(const facet* cache, size_t index) {
    lock_guard locked(irdebug::global_lock);
    if (_M_caches[index])
        delete cache;
    else
        irdebug::set_facet(_M_caches[index], cache);
}

locale::facet::~facet() {}

// No facet holds a locale of the C library.
__c_locale locale::facet::_S_get_c_locale() { return nullptr; }
__c_locale locale::facet::_S_clone_c_locale(__c_locale&) noexcept { return nullptr; }
void locale::facet::_S_destroy_c_locale(__c_locale&) {}

void locale::facet::_S_create_c_locale(__c_locale& created, const char* name, __c_locale) {
    irdebug::check_name(name);
    created = nullptr;
}

const char locale::facet::_S_c_name[2] = "C";
const char* locale::facet::_S_get_c_name() noexcept { return _S_c_name; }

}  // namespace std
