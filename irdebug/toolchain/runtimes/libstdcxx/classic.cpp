// The facets of the "C" locale. The headers call locale::id::_M_id before they look for a facet,
// so each is built then, and a program pays only for those that it uses.
#include "runtime.h"

namespace irdebug {

// From constants.cpp. The standard streams point to these facets from the start.
extern locale::_Impl classic_impl;
extern ctype<char> narrow_ctype;
extern num_get<char> narrow_get;
extern num_put<char> narrow_put;
extern ctype<wchar_t> wide_ctype;
extern num_get<wchar_t> wide_get;
extern num_put<wchar_t> wide_put;

template <class Facet>
static const locale::facet* make(size_t index) {
    constexpr size_t kept_forever = 1;
    static Immortal<Facet> facet;
    if constexpr (requires { typename Facet::__cache_type; }) {
        // Such a facet keeps its data in the form in which the headers cache it.
        static Immortal<typename Facet::__cache_type> data;
        auto* cache = data.make(kept_forever);
        classic_impl._M_caches[index] = cache;
        return facet.make(cache, kept_forever);
    } else {
        return facet.make(kept_forever);
    }
}

template <>
const locale::facet* make<ctype<char>>(size_t) {
    return &narrow_ctype;
}
template <>
const locale::facet* make<num_get<char>>(size_t) {
    return &narrow_get;
}
template <>
const locale::facet* make<num_put<char>>(size_t) {
    return &narrow_put;
}
template <>
const locale::facet* make<ctype<wchar_t>>(size_t) {
    return &wide_ctype;
}
template <>
const locale::facet* make<num_get<wchar_t>>(size_t) {
    return &wide_get;
}
template <>
const locale::facet* make<num_put<wchar_t>>(size_t) {
    return &wide_put;
}

template <class Facet>
static void build_once(size_t index) {
    [[maybe_unused]] static bool built = (classic_impl._M_facets[index] = make<Facet>(index));
}

struct StandardFacet {
    const locale::id* id;
    locale::category category;
    void (*build)(size_t index);
};

#define DESCRIBE(category, ...) {&__VA_ARGS__::id, locale::category, build_once<__VA_ARGS__>},
static const StandardFacet standard_facets[] = {FACETS_OF(DESCRIBE, char)
                                                    FACETS_OF(DESCRIBE, wchar_t)};
static_assert(size(standard_facets) == standard_facet_count);

locale::category category_of(size_t index) { return standard_facets[index].category; }

void build_classic_facets() {
    for (auto& facet : standard_facets) facet.id->_M_id();
}

static size_t assign_index(const locale::id* id) {
    for (size_t index = 0; index < standard_facet_count; ++index) {
        if (standard_facets[index].id != id) continue;
        standard_facets[index].build(index);
        return index;
    }
    static size_t next_free = standard_facet_count;
    return __atomic_fetch_add(&next_free, 1, __ATOMIC_RELAXED);
}

}  // namespace irdebug

// _M_index is one more than the index, so that an id starts as zero.
size_t std::locale::id::_M_id() const noexcept {
    size_t known = __atomic_load_n(&_M_index, __ATOMIC_ACQUIRE);
    if (!known) {
        size_t fresh = irdebug::assign_index(this) + 1;
        if (__atomic_compare_exchange_n(&_M_index, &known, fresh, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            known = fresh;
    }
    return known - 1;
}
