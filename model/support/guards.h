#pragma once

#include <type_traits>
#include <utility>

namespace coalescope {

/// Counts the depth of a recursion for as long as it lives.
class Nesting {
public:
    explicit Nesting(int& depth)
        : m_depth(++depth)
    {
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --m_depth; }

private:
    int& m_depth;
};

/// Gives a variable another value for as long as it lives.
template <typename T>
class Override {
public:
    Override(T& variable, std::type_identity_t<T> value)
        : m_variable(variable)
        , m_saved(std::move(variable))
    {
        variable = std::move(value);
    }
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { m_variable = std::move(m_saved); }

    const T& saved() const { return m_saved; }

private:
    T& m_variable;
    T m_saved;
};

} // namespace coalescope
