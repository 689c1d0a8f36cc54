#pragma once

#include "model/memory/request.h"

#include <QObject>

#include <optional>

namespace coalescope {

/// How the document is being looked at. Every view follows it, which is what links their hover and selection.
class ViewState : public QObject {
    Q_OBJECT

public:
    LaneMask hovered() const { return m_hovered; }
    LaneMask selected() const { return m_selected; }
    /// Of the block; in a map of it.
    std::optional<int> hoveredThread() const { return m_hoveredThread; }

    bool hex() const { return m_hex; }
    bool allRows() const { return m_allRows; }
    bool allParts() const { return m_allParts; }
    bool costHidden() const { return m_costHidden; }

    /// A lesson's challenge is for the student to solve.
    bool fixesHidden() const { return m_fixesHidden; }

    void setFixesHidden(bool hidden) { change(m_fixesHidden, hidden, &ViewState::fixesHiddenChanged); }

    void setHovered(LaneMask lanes) { change(m_hovered, lanes, &ViewState::lanesChanged); }
    void setSelected(LaneMask lanes) { change(m_selected, lanes, &ViewState::lanesChanged); }
    void setHoveredThread(std::optional<int> thread) { change(m_hoveredThread, thread, &ViewState::lanesChanged); }

    void setHex(bool hex) { change(m_hex, hex, &ViewState::styleChanged); }
    void setAllRows(bool all) { change(m_allRows, all, &ViewState::styleChanged); }
    void setAllParts(bool all) { change(m_allParts, all, &ViewState::styleChanged); }
    void setCostHidden(bool hidden) { change(m_costHidden, hidden, &ViewState::styleChanged); }

signals:
    void lanesChanged();
    void styleChanged();
    void fixesHiddenChanged();
    /// A passing remark, shown over the picture.
    void message(const QString& text);

private:
    template <typename T>
    void change(T& member, T value, void (ViewState::*signal)())
    {
        if (std::exchange(member, value) != value)
            (this->*signal)();
    }

    LaneMask m_hovered = 0;
    LaneMask m_selected = 0;
    std::optional<int> m_hoveredThread;
    bool m_hex = false;
    bool m_allRows = false;
    bool m_allParts = false;
    bool m_costHidden = false;
    bool m_fixesHidden = false;
};

} // namespace coalescope
