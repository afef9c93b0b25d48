// The links of std::list: a ring, in which the list's own header stands for end().
#include "runtime.h"

#include <list>

namespace std::__detail {

static void join(_List_node_base* first, _List_node_base* second) {
    first->_M_next = second;
    second->_M_prev = first;
}

void _List_node_base::_M_hook(_List_node_base* position) noexcept {
    join(position->_M_prev, this);
    join(this, position);
}

void _List_node_base::_M_unhook() noexcept { join(_M_prev, _M_next); }

// Moves [first, last) in front of this node.
void _List_node_base::_M_transfer(_List_node_base* first, _List_node_base* last) noexcept {
    if (this == last || first == last) return;
    _List_node_base* final = last->_M_prev;
    join(first->_M_prev, last);
    join(_M_prev, first);
    join(final, this);
}

void _List_node_base::_M_reverse() noexcept {
    _List_node_base* node = this;
    do {
        std::swap(node->_M_next, node->_M_prev);
        node = node->_M_prev;
    } while (node != this);
}

void _List_node_base::swap(_List_node_base& one, _List_node_base& other) noexcept {
    _List_node_base spare{&spare, &spare};
    spare._M_transfer(one._M_next, &one);
    one._M_transfer(other._M_next, &other);
    other._M_transfer(spare._M_next, &spare);
}

}  // namespace std::__detail
