#pragma once

#include "views/controls/edit.h"
#include "views/figures/request/picture.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace coalescope {

class AccessKindForm;
class LaneTableModel;

/// The Lanes input: an address for each lane.
class LanesPanel : public QWidget {
    Q_OBJECT

public:
    explicit LanesPanel(QWidget* parent = nullptr);

    void setInput(const LanesInput& lanes, int warp, int warpSize, bool hex);
    void setPicture(const Picture* picture);
    void setError(const std::optional<InputError>& error);
    void setHovered(LaneMask lanes);
    void setSelected(LaneMask lanes);

signals:
    void edited(const coalescope::Edit& edit);
    void hovered(coalescope::LaneMask lanes);
    void lanesSelected(coalescope::LaneMask lanes);
    void pasteRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using LaneChange = std::function<void(LanesInput& input, std::size_t firstThread, LaneMask lanes)>;

    QLayout* makeButtons();
    void change(const QString& name, LaneMask lanes, const LaneChange& apply);
    LaneMask selectedRows() const;

    AccessKindForm* m_kind;
    LaneTableModel* m_model;
    QTableView* m_table;
    QLabel* m_scope;
    QLabel* m_error;
    std::size_t m_firstThread = 0;
    bool m_selecting = false;
};

} // namespace coalescope
