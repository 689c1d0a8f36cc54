#include "views/widgets/inputs/lanetablemodel.h"

#include "model/text/wording.h"
#include "views/scene/sketch.h"

namespace coalescope {

void LaneTableModel::setLanes(const ThreadAddresses& addresses, std::size_t firstThread, int warpSize, bool hex)
{
    ThreadAddresses warp(static_cast<std::size_t>(warpSize));
    for (std::size_t lane = 0; lane < warp.size() && firstThread + lane < addresses.size(); ++lane)
        warp[lane] = addresses[firstThread + lane];
    m_hex = hex;
    const bool resized = warp.size() != m_addresses.size();
    if (resized)
        beginResetModel();
    m_addresses = std::move(warp);
    if (resized)
        endResetModel();
    announceChange();
}

void LaneTableModel::setPicture(const Picture* picture)
{
    m_served.fill({});
    for (std::size_t i = 0; picture && i < picture->service.transfers.size(); ++i) {
        const Transfer& transfer = picture->service.transfers[i];
        for (int lane : Lanes(transfer.lanes))
            m_served[lane] = QString("%1 B at %2").arg(transfer.bytes).arg(picture->address(transfer.address));
    }
    for (std::size_t i = 0; picture && i < picture->service.wavefronts.size(); ++i) {
        for (int lane : Lanes(picture->service.wavefronts[i].lanes))
            m_served[lane] = QString("wavefront %1").arg(i + 1);
    }
    announceChange();
}

void LaneTableModel::setHovered(LaneMask lanes, const QColor& colour)
{
    m_hovered = lanes;
    m_hoverColour = colour;
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1), {Qt::BackgroundRole});
}

void LaneTableModel::announceChange()
{
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

int LaneTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_addresses.size());
}

int LaneTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant LaneTableModel::data(const QModelIndex& index, int role) const
{
    const auto lane = static_cast<std::size_t>(index.row());
    const std::optional<Address>& address = m_addresses.at(lane);
    if (role == Qt::CheckStateRole && index.column() == LaneColumn)
        return address ? Qt::Checked : Qt::Unchecked;
    if (role == Qt::FontRole && index.column() == AddressColumn)
        return fontOf(type::code);
    if (role == Qt::BackgroundRole && (m_hovered & laneBit(index.row())))
        return m_hoverColour;
    if (role != Qt::DisplayRole && role != Qt::EditRole)
        return {};
    if (index.column() == AddressColumn)
        return address ? qt(addressText(*address, 0, m_hex)) : QString();
    return index.column() == LaneColumn ? QString::number(lane) : m_served.at(lane);
}

QVariant LaneTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    return std::array{"Lane", "Address", "Served by"}.at(static_cast<std::size_t>(section));
}

Qt::ItemFlags LaneTableModel::flags(const QModelIndex& index) const
{
    const Qt::ItemFlags usual = QAbstractTableModel::flags(index);
    if (index.column() == LaneColumn)
        return usual | Qt::ItemIsUserCheckable;
    return index.column() == AddressColumn ? usual | Qt::ItemIsEditable : usual;
}

bool LaneTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    const std::string text = value.toString().trimmed().toStdString();
    if (role == Qt::CheckStateRole) {
        emit laneSwitched(index.row(), value.toInt() == Qt::Checked);
    } else if (text.empty()) {
        emit laneSwitched(index.row(), false);
    } else if (const auto address = parseInteger(text)) {
        emit addressTyped(index.row(), static_cast<Address>(*address));
    } else {
        emit refused(QString("Lane %1: %2 is not an address. Type a number such as 140 or 0x8C.")
                         .arg(index.row())
                         .arg(qt(inQuotes(text))));
        return false;
    }
    return true;
}

} // namespace coalescope
