// The indices of a gslice ([class.gslice.overview]).
#include "runtime.h"

#include <valarray>

std::gslice::_Indexer::_Indexer(size_t start, const valarray<size_t>& sizes,
                                const valarray<size_t>& strides)
    : _M_count(1), _M_start(start), _M_size(sizes), _M_stride(strides) {
    size_t count = sizes.size() ? 1 : 0;
    for (size_t size : sizes) count *= size;
    _M_index.resize(count, start);
    for (size_t element = 0; element < count; ++element) {
        size_t rest = element;
        for (size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis])
            _M_index[element] += rest % sizes[axis] * strides[axis];
    }
}
