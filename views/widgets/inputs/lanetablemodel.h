#pragma once

#include "model/scenario/scenario.h"
#include "views/figures/request/picture.h"

#include <QAbstractTableModel>
#include <QColor>

namespace coalescope {

/// One warp of a table of lanes: a switch, an address, and what serves it.
class LaneTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { LaneColumn, AddressColumn, ServedColumn, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setLanes(const ThreadAddresses& addresses, std::size_t firstThread, int warpSize, bool hex);
    /// Null when the table does not match a picture.
    void setPicture(const Picture* picture);
    void setHovered(LaneMask lanes, const QColor& colour);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void addressTyped(int lane, coalescope::Address address);
    void laneSwitched(int lane, bool active);
    void refused(const QString& cause);

private:
    void announceChange();

    ThreadAddresses m_addresses; ///< of this warp
    std::array<QString, maxLanes> m_served;
    bool m_hex = false;
    LaneMask m_hovered = 0;
    QColor m_hoverColour;
};

} // namespace coalescope
