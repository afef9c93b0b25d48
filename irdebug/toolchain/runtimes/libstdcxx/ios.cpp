// ios_base: the state that all streams have.
#include "runtime.h"

#include <algorithm>
#include <limits>

namespace std {

const ios_base::fmtflags ios_base::boolalpha, ios_base::dec, ios_base::fixed, ios_base::hex,
    ios_base::internal, ios_base::left, ios_base::oct, ios_base::right, ios_base::scientific,
    ios_base::showbase, ios_base::showpoint, ios_base::showpos, ios_base::skipws, ios_base::unitbuf,
    ios_base::uppercase, ios_base::adjustfield, ios_base::basefield, ios_base::floatfield;
const ios_base::iostate ios_base::badbit, ios_base::eofbit, ios_base::failbit, ios_base::goodbit;
const ios_base::openmode ios_base::app, ios_base::ate, ios_base::binary, ios_base::in,
    ios_base::out, ios_base::trunc;
const ios_base::seekdir ios_base::beg, ios_base::cur, ios_base::end;

ios_base::ios_base() noexcept
    : _M_precision(),
      _M_width(),
      _M_flags(),
      _M_exception(),
      _M_streambuf_state(),
      _M_callbacks(),
      _M_word_size(_S_local_word_size),
      _M_word(_M_local_word) {}

ios_base::~ios_base() {
    _M_call_callbacks(erase_event);
    _M_dispose_callbacks();
    if (_M_word != _M_local_word) delete[] _M_word;
}

void ios_base::_M_init() noexcept {
    _M_precision = 6;
    _M_width = 0;
    _M_flags = skipws | dec;
    _M_ios_locale = locale();
}

locale ios_base::imbue(const locale& next) noexcept {
    locale previous = __exchange(_M_ios_locale, next);
    _M_call_callbacks(imbue_event);
    return previous;
}

void ios_base::register_callback(event_callback callback, int index) {
    _M_callbacks = new _Callback_list(callback, index, _M_callbacks);
}

void ios_base::_M_call_callbacks(event what) noexcept {
    for (auto* entry = _M_callbacks; entry; entry = entry->_M_next)
        entry->_M_fn(what, *this, entry->_M_index);
}

// After copyfmt two streams share the end of a list. A count of 0 means one owner.
void ios_base::_M_dispose_callbacks() noexcept {
    auto* entry = __exchange(_M_callbacks, nullptr);
    while (entry && entry->_M_remove_reference() == 0) delete __exchange(entry, entry->_M_next);
}

int ios_base::xalloc() noexcept {
    static int next = 4;  // where the native library starts
    return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
}

ios_base::_Words& ios_base::_M_grow_words(int index, bool) {
    if (index < 0 || index == numeric_limits<int>::max()) {
        _M_streambuf_state |= badbit;
        if (_M_exception & badbit) __throw_ios_failure("ios_base::_M_grow_words is not valid");
        return _M_word_zero = _Words();
    }
    auto* larger = new _Words[index + 1];
    copy_n(_M_word, _M_word_size, larger);
    if (_M_word != _M_local_word) delete[] _M_word;
    _M_word = larger;
    _M_word_size = index + 1;
    return _M_word[index];
}

void ios_base::_M_swap(ios_base& other) noexcept {
    swap(_M_precision, other._M_precision);
    swap(_M_width, other._M_width);
    swap(_M_flags, other._M_flags);
    swap(_M_exception, other._M_exception);
    swap(_M_streambuf_state, other._M_streambuf_state);
    swap(_M_callbacks, other._M_callbacks);
    swap(_M_ios_locale, other._M_ios_locale);
    swap(_M_local_word, other._M_local_word);
    swap(_M_word_size, other._M_word_size);
    swap(_M_word, other._M_word);
    if (_M_word == other._M_local_word) _M_word = _M_local_word;
    if (other._M_word == _M_local_word) other._M_word = other._M_local_word;
}

// This stream is new. The other one keeps its format, and loses what it owned.
void ios_base::_M_move(ios_base& other) noexcept {
    _M_swap(other);
    other._M_precision = _M_precision;
    other._M_width = _M_width;
    other._M_flags = _M_flags;
    other._M_exception = _M_exception;
    other._M_streambuf_state = _M_streambuf_state;
    other._M_ios_locale = _M_ios_locale;
}

// The standard streams are constants, and hold nothing back that would need flushing at the end.
ios_base::Init::Init() {}
ios_base::Init::~Init() {}

// They also stay in step with stdio, which the standard allows.
bool ios_base::sync_with_stdio(bool wanted) {
    static bool synchronised = true;
    return __exchange(synchronised, synchronised && wanted);
}

}  // namespace std
