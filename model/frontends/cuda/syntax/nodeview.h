#pragma once

#include "model/frontends/cuda/syntax/node.h"

#include <cassert>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coalescope::cuda {

/// A node of one of these kinds, as the base of a class that names its parts. It is a pointer, so pass it by value.
template <Syntax... Kinds>
class NodeView {
public:
    explicit NodeView(const Node& viewed)
        : m_node(&viewed)
    {
        assert(fits(viewed));
    }

    static bool fits(const Node& candidate) { return (candidate.is(Kinds) || ...); }

    const Node& node() const { return *m_node; }
    operator const Node&() const { return *m_node; }
    Span span() const { return m_node->span; }
    bool has(std::uint32_t anyFlag) const { return m_node->has(anyFlag); }

protected:
    std::string_view text() const { return m_node->text; }
    const Node* optionalPart(std::size_t index) const
    {
        return index < m_node->children.size() ? m_node->children[index] : nullptr;
    }
    const Node& part(std::size_t index) const
    {
        assert(optionalPart(index));
        return *m_node->children[index];
    }
    Nodes partsFrom(std::size_t first) const { return Nodes(m_node->children).subspan(first); }
    /// The items of a part that is a List or a Group.
    Nodes itemsOf(std::size_t index) const { return part(index).children; }

private:
    const Node* m_node;
};

/// The view of a node, if it is of that kind.
template <typename View>
std::optional<View> as(const Node& node)
{
    return View::fits(node) ? std::optional<View>(View(node)) : std::nullopt;
}

template <typename View>
std::optional<View> as(const Node* node)
{
    return node ? as<View>(*node) : std::nullopt;
}

/// Nodes that all have the same view.
template <typename View>
class NodeList {
public:
    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = View;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = View;

        const Node* const* at;

        View operator*() const { return View(**at); }
        Iterator& operator++()
        {
            ++at;
            return *this;
        }
        bool operator==(const Iterator&) const = default;
    };

    NodeList() = default;
    explicit NodeList(Nodes viewed)
        : m_nodes(viewed)
    {
    }

    Nodes nodes() const { return m_nodes; }
    std::size_t size() const { return m_nodes.size(); }
    bool empty() const { return m_nodes.empty(); }
    View operator[](std::size_t index) const { return View(*m_nodes[index]); }
    /// Nothing past the end.
    std::optional<View> find(std::size_t index) const
    {
        return index < size() ? as<View>(m_nodes[index]) : std::nullopt;
    }
    Iterator begin() const { return {m_nodes.data()}; }
    Iterator end() const { return {m_nodes.data() + m_nodes.size()}; }

private:
    Nodes m_nodes;
};

} // namespace coalescope::cuda
