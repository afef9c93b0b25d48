// The red-black tree under map and set. A tree has a red header, which is end(): its parent is the
// root, and its left and right are the first and last node. The root's parent is the header.
#include "runtime.h"

#include <set>

namespace irdebug::tree {

using Node = _Rb_tree_node_base;

// Each case has a mirror image, so a side is a parameter.
using Side = Node* Node::*;
constexpr Side left = &Node::_M_left, right = &Node::_M_right;

static Side opposite(Side side) { return side == left ? right : left; }
static Side side_of(Node* child, Node* parent) { return parent->_M_left == child ? left : right; }
static bool is_red(Node* node) { return node && node->_M_color == _S_red; }

static Node* outermost(Node* node, Side side) {
    while (node->*side) node = node->*side;
    return node;
}

static bool is_header(Node* node) { return is_red(node) && node->_M_parent->_M_parent == node; }

static Node* neighbour(Node* node, Side side) {
    if (node->*side) return outermost(node->*side, opposite(side));
    while (!is_header(node->_M_parent) && node->_M_parent->*side == node) node = node->_M_parent;
    return node->_M_parent;
}

// Hangs `heir`, which may be null, where `node` hangs.
static void replace(Node* node, Node* heir, Node& header) {
    Node* parent = node->_M_parent;
    (parent == &header ? header._M_parent : parent->*side_of(node, parent)) = heir;
    if (heir) heir->_M_parent = parent;
}

static void attach(Node* parent, Side side, Node* child) {
    parent->*side = child;
    if (child) child->_M_parent = parent;
}

// Moves `node` down to one side, and its child on the other side up.
static void rotate(Node* node, Side down, Node& header) {
    Node* risen = node->*opposite(down);
    replace(node, risen, header);
    attach(node, opposite(down), risen->*down);
    attach(risen, down, node);
}

// `node` is red, and so may its parent be.
static void mend_double_red(Node* node, Node& header) {
    while (node != header._M_parent && is_red(node->_M_parent)) {
        Node* parent = node->_M_parent;
        Node* grandparent = parent->_M_parent;
        Side side = side_of(parent, grandparent);
        Node* uncle = grandparent->*opposite(side);
        grandparent->_M_color = _S_red;
        if (is_red(uncle)) {
            parent->_M_color = uncle->_M_color = _S_black;
            node = grandparent;
            continue;
        }
        if (side_of(node, parent) != side) rotate(parent, side, header);
        (grandparent->*side)->_M_color = _S_black;
        rotate(grandparent, opposite(side), header);
        break;
    }
    header._M_parent->_M_color = _S_black;
}

// The paths through `node`, which may be null, lack one black node.
static void mend_missing_black(Node* node, Node* parent, Node& header) {
    while (node != header._M_parent && !is_red(node)) {
        Side near = side_of(node, parent), far = opposite(near);
        if (is_red(parent->*far)) {
            swap(parent->_M_color, (parent->*far)->_M_color);
            rotate(parent, near, header);
        }
        Node* sibling = parent->*far;
        if (!is_red(sibling->*near) && !is_red(sibling->*far)) {
            sibling->_M_color = _S_red;
            node = parent;
            parent = node->_M_parent;
            continue;
        }
        if (!is_red(sibling->*far)) {
            rotate(sibling, far, header);
            sibling = parent->*far;
        }
        sibling->_M_color = parent->_M_color;
        parent->_M_color = (sibling->*far)->_M_color = _S_black;
        rotate(parent, near, header);
        return;
    }
    if (node) node->_M_color = _S_black;
}

static void insert(Node* node, Node* parent, Side side, Node& header) {
    *node = {_S_red, parent, nullptr, nullptr};
    if (parent == &header) {
        header._M_parent = header._M_left = header._M_right = node;
    } else {
        parent->*side = node;
        if (header.*side == parent) header.*side = node;
    }
    mend_double_red(node, header);
}

static void erase(Node* node, Node& header) {
    if (header._M_left == node) header._M_left = neighbour(node, right);
    if (header._M_right == node) header._M_right = neighbour(node, left);

    // A node with at most one child leaves its place: this one, or else its successor.
    Node* leaver = node->_M_left && node->_M_right ? outermost(node->_M_right, left) : node;
    Node* child = leaver->_M_left ? leaver->_M_left : leaver->_M_right;
    Node* parent = leaver->_M_parent;
    bool was_black = !is_red(leaver);
    replace(leaver, child, header);
    if (leaver != node) {
        replace(node, leaver, header);
        attach(leaver, left, node->_M_left);
        attach(leaver, right, node->_M_right);
        leaver->_M_color = node->_M_color;
        if (parent == node) parent = leaver;
    }
    if (was_black) mend_missing_black(child, parent, header);
}

}  // namespace irdebug::tree

namespace std {

_Rb_tree_node_base* _Rb_tree_increment(_Rb_tree_node_base* node) noexcept {
    return irdebug::tree::neighbour(node, irdebug::tree::right);
}

_Rb_tree_node_base* _Rb_tree_decrement(_Rb_tree_node_base* node) noexcept {
    if (irdebug::tree::is_header(node)) return node->_M_right;
    return irdebug::tree::neighbour(node, irdebug::tree::left);
}

const _Rb_tree_node_base* _Rb_tree_increment(const _Rb_tree_node_base* node) noexcept {
    return _Rb_tree_increment(const_cast<_Rb_tree_node_base*>(node));
}

const _Rb_tree_node_base* _Rb_tree_decrement(const _Rb_tree_node_base* node) noexcept {
    return _Rb_tree_decrement(const_cast<_Rb_tree_node_base*>(node));
}

void _Rb_tree_insert_and_rebalance(bool on_left, _Rb_tree_node_base* node,
                                   _Rb_tree_node_base* parent,
                                   _Rb_tree_node_base& header) noexcept {
    irdebug::tree::insert(node, parent, on_left ? irdebug::tree::left : irdebug::tree::right,
                          header);
}

_Rb_tree_node_base* _Rb_tree_rebalance_for_erase(_Rb_tree_node_base* node,
                                                 _Rb_tree_node_base& header) noexcept {
    irdebug::tree::erase(node, header);
    return node;
}

unsigned _Rb_tree_black_count(const _Rb_tree_node_base* node,
                              const _Rb_tree_node_base* root) noexcept {
    if (!node) return 0;
    unsigned above = node == root ? 0 : _Rb_tree_black_count(node->_M_parent, root);
    return above + (node->_M_color == _S_black);
}

}  // namespace std
