// Reads Triton's attributes, the lines that give them short names, and a tensor's or a buffer's type around one. The
// last of these is the layout.

#include "model/frontends/layout/tritonattribute.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

namespace coalescope::layout {

namespace {

using AttributePointer = std::shared_ptr<const Attribute>;

class TritonReader {
public:
    TritonReader(Cursor& cursor, LayoutContext context)
        : m_cursor(cursor)
        , m_context(std::move(context))
    {
    }

    Layout read()
    {
        AttributePointer last;
        while (!m_cursor.atEnd()) {
            const AttributePointer next = statement();
            last = next->word.text == "shared_memory" && last ? last : next;
        }
        return Cursor::at(last->word, [&] { return layoutOf(*last); });
    }

private:
    AttributePointer statement()
    {
        if (m_cursor.peek().text == "tensor" || m_cursor.peek().text == "!")
            return type();
        if (m_cursor.peek().text != "#" || m_cursor.peek(2).text != "=")
            return attribute();
        m_cursor.take();
        const std::string_view alias = m_cursor.take().text;
        m_cursor.take();
        const AttributePointer meant = attribute();
        return m_aliases[alias] = meant;
    }

    /// `tensor<16x64xf16, #blocked>` or `!ttg.memdesc<16x64xf16, #shared, #smem, mutable>`.
    AttributePointer type()
    {
        m_cursor.accept("!");
        dottedName();
        m_cursor.expect("<");
        const Word& sizes = m_cursor.take();
        const std::size_t end = sizes.text.find_first_not_of("0123456789x");
        m_context.shape = Cursor::at(sizes, [&] { return parseExtents(sizes.text.substr(0, end)); });
        m_statesShape = true;
        m_context.elementBytes
            = end == std::string_view::npos ? pointerType() : bytesOfScalar(sizes, sizes.text.substr(end));
        m_cursor.expect(",");
        const AttributePointer layout = attribute();
        while (!m_cursor.atEnd() && m_cursor.peek().text != ">")
            m_cursor.take();
        m_cursor.expect(">");
        return layout;
    }

    /// A tensor of `!tt.ptr<f32>` is laid out for what it points to.
    int pointerType()
    {
        m_cursor.expect("!");
        dottedName();
        m_cursor.expect("<");
        const Word& scalar = m_cursor.takeName();
        m_cursor.expect(">");
        return bytesOfScalar(scalar, scalar.text);
    }

    static int bytesOfScalar(const Word& word, std::string_view name)
    {
        name.remove_prefix(std::min(name.find_first_of("0123456789"), name.size()));
        const std::int64_t bits = parseInteger(name.substr(0, name.find('E'))).value_or(0);
        return Cursor::at(word, [&] { return bytesOfBits(bits == 1 ? 8 : bits); });
    }

    const Word& dottedName()
    {
        const Word* name = &m_cursor.takeName();
        while (m_cursor.accept("."))
            name = &m_cursor.takeName();
        return *name;
    }

    AttributePointer attribute()
    {
        const Nesting nesting = m_cursor.descend();
        m_cursor.accept("#");
        const bool isAlias = m_cursor.peek(1).text != ".";
        Attribute read{dottedName()};
        if (isAlias) {
            const auto found = m_aliases.find(read.word.text);
            if (found == m_aliases.end())
                read.refuse(fmt::format("#{} is a short name: paste the line that defines it too", read.word.text));
            return found->second;
        }
        if (m_cursor.accept("<")) {
            // The intervals of a padded layout, as `[64:+8]`.
            if (m_cursor.accept("[")) {
                m_cursor.list("]", [&] {
                    read.items.push_back(value());
                    m_cursor.expect(":");
                    m_cursor.expect("+");
                    read.items.push_back(value());
                });
            }
            m_cursor.expect("{");
            m_cursor.list("}", [&] { field(read); });
            m_cursor.expect(">");
        }
        return std::make_shared<const Attribute>(std::move(read));
    }

    void field(Attribute& owner)
    {
        const Word& key = m_cursor.takeName();
        m_cursor.expect("=");
        const AttributePointer given = value();
        if (!owner.fields.emplace(key.text, given).second)
            Cursor::fail(key, key.quoted() + " is given twice");
        owner.depth = std::max(owner.depth, given->depth + 1);
        if (owner.depth > deepestNesting)
            Cursor::fail(key, fmt::format("this is nested deeper than the limit of {}", deepestNesting));
    }

    AttributePointer value()
    {
        const Nesting nesting = m_cursor.descend();
        if (m_cursor.peek().text == "#")
            return attribute();
        Attribute read{m_cursor.peek()};
        if (m_cursor.accept("["))
            m_cursor.list("]", [&] { read.items.push_back(value()); });
        else if (isOneOf(read.word.text, "true false"))
            read.number = m_cursor.take().text == "true";
        else
            read.number = m_cursor.takeNumber();
        return std::make_shared<const Attribute>(std::move(read));
    }

    Layout layoutOf(const Attribute& attribute) const
    {
        if (auto threads = threadLayoutOf(attribute, m_context.shape))
            return {{}, std::move(threads), m_context.elementBytes, m_statesShape};
        std::optional<Layout> shared = sharedLayoutOf(attribute, m_context);
        if (!shared)
            attribute.refuse(fmt::format("{} is not read here. These are: blocked, slice, linear, nvidia_mma, "
                                         "amd_mfma, dot_op, swizzled_shared, nvmma_shared and padded_shared",
                                         attribute.word.text));
        shared->statesShape |= m_statesShape;
        shared->tile->start = elementsIn(m_context.baseBytes, shared->elementBytes);
        return *shared;
    }

    Cursor& m_cursor;
    LayoutContext m_context;
    bool m_statesShape = false;
    std::map<std::string_view, AttributePointer> m_aliases;
};

} // namespace

Layout readTriton(Cursor& cursor, const LayoutContext& context)
{
    return TritonReader(cursor, context).read();
}

} // namespace coalescope::layout
