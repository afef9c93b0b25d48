// Found before libstdc++'s header of this name, to mend one thing in it.
//
// Its move assignment deletes the old object, and then reads the deleter of the source. In
// `head = std::move(head->next)` the source was part of that object, so the call passes a freed
// pointer as `dereferenceable`. The default deleter is empty, and need not be assigned at all.
#pragma once

#include_next <bits/unique_ptr.h>

#if _GLIBCXX_RELEASE >= 11 && _GLIBCXX_RELEASE <= 15
namespace std {

template <class _Tp>
struct __uniq_ptr_data<_Tp, default_delete<_Tp>, true, true>
    : __uniq_ptr_impl<_Tp, default_delete<_Tp>> {
    using __uniq_ptr_impl<_Tp, default_delete<_Tp>>::__uniq_ptr_impl;
    __uniq_ptr_data(__uniq_ptr_data&&) = default;

#if __cplusplus > 202002L && _GLIBCXX_RELEASE >= 12
    constexpr
#endif
    __uniq_ptr_data& operator=(__uniq_ptr_data&& __source) noexcept {
        this->reset(__source.release());
        return *this;
    }
};

}  // namespace std
#endif
