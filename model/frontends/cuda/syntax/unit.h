#pragma once

#include "model/frontends/cuda/syntax/nodeviews.h"

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

/// `using namespace target;` or `using target::name;`. Namespaces are written as in `Node::nameSpace`.
struct Using {
    std::string_view nameSpace; ///< where it stands
    std::string target;
    std::string_view name;
    Span reach; ///< from itself to the end of its block
    bool inBlock = false;
};

/// Owns the text, tokens and nodes of one compilation.
struct Unit {
    std::shared_ptr<Source> source = std::make_shared<Source>();
    std::vector<Token> tokens; ///< of the first part of the source, after preprocessing
    const Node* root = nullptr; ///< a Group of all that stands at file scope or in a namespace; a pattern has none
    Nodes prelude; ///< definitions that stand in for a library's
    std::vector<Using> usings;
    std::deque<Node> nodes;
    std::deque<std::string> strings;

    /// What stands at file scope or in a namespace.
    Nodes items() const { return root ? BlockNode(*root).statements() : Nodes(); }
    /// Keeps a text alive for as long as the tokens and nodes that view it.
    std::string_view keep(std::string text) { return strings.emplace_back(std::move(text)); }
    [[noreturn]] void fail(Span span, const std::string& cause) const { source->fail(span, cause); }
    [[noreturn]] void exceed(Span span, const std::string& cause) const { source->exceed(span, cause); }
};

} // namespace coalescope::cuda
