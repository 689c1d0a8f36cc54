#pragma once

#include "views/scene/scene.h"

namespace coalescope::test {

inline std::vector<Label> labelsOf(const Scene& scene)
{
    std::vector<Label> labels;
    for (const Shape& shape : scene.shapes) {
        if (const auto* label = std::get_if<Label>(&shape))
            labels.push_back(*label);
    }
    return labels;
}

inline QString textOf(const Scene& scene)
{
    QString text;
    for (const Label& label : labelsOf(scene))
        text += label.text + '\n';
    return text;
}

/// The first text that is clipped, too small, or on top of other text; empty if there is none.
inline QString textFault(const Scene& scene)
{
    std::vector<std::pair<QRectF, QString>> boxes;
    for (const Label& label : labelsOf(scene)) {
        if (!QRectF({}, scene.size).contains(label.bounds()) || label.style.size < type::smallest)
            return QString("'%1' is clipped or tiny").arg(label.text);
        boxes.emplace_back(label.bounds(), label.text);
    }
    std::sort(boxes.begin(), boxes.end(), [](auto& a, auto& b) { return a.first.top() < b.first.top(); });
    for (auto a = boxes.begin(); a != boxes.end(); ++a) {
        for (auto b = a + 1; b != boxes.end() && b->first.top() < a->first.bottom(); ++b) {
            if (a->first.intersects(b->first))
                return QString("'%1' overlaps '%2'").arg(a->second, b->second);
        }
    }
    return {};
}

} // namespace coalescope::test
