// The ids of the standard facets. Left to their templates, each would need code at start-up.
#include "runtime.h"

namespace std {

#define DEFINE_IDS(C)                           \
    locale::id ctype<C>::id;                    \
    locale::id codecvt<C, char, mbstate_t>::id; \
    template <>                                 \
    locale::id numpunct<C>::id{};               \
    template <>                                 \
    locale::id num_get<C>::id{};                \
    template <>                                 \
    locale::id num_put<C>::id{};                \
    template <>                                 \
    locale::id collate<C>::id{};                \
    template <>                                 \
    locale::id __timepunct<C>::id{};            \
    template <>                                 \
    locale::id time_get<C>::id{};               \
    template <>                                 \
    locale::id time_put<C>::id{};               \
    template <>                                 \
    locale::id moneypunct<C, false>::id{};      \
    template <>                                 \
    locale::id moneypunct<C, true>::id{};       \
    template <>                                 \
    locale::id money_get<C>::id{};              \
    template <>                                 \
    locale::id money_put<C>::id{};              \
    template <>                                 \
    locale::id messages<C>::id{};

DEFINE_IDS(char)
DEFINE_IDS(wchar_t)

}  // namespace std
