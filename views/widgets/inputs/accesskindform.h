#pragma once

#include "model/memory/request.h"

#include <QObject>

class QComboBox;
class QFormLayout;

namespace coalescope {

struct AccessKind {
    Space space = Space::Global;
    Operation operation = Operation::Load;
    int matrices = 0;
    std::string type;

    /// For a Pattern or a LanesInput.
    template <typename Access>
    static AccessKind of(const Access& access)
    {
        return {access.space, access.operation, access.matrices, access.type};
    }

    template <typename Access>
    void applyTo(Access& access) const
    {
        access.space = space;
        access.operation = operation;
        access.matrices = matrices;
        access.type = type;
    }
};

/// Adds the rows for memory space, operation and element type to a form.
class AccessKindForm : public QObject {
    Q_OBJECT

public:
    AccessKindForm(QFormLayout* form, QObject* parent);

    void setKind(const AccessKind& kind);

signals:
    void kindEdited(const coalescope::AccessKind& kind);

private:
    AccessKind kind() const;
    void addType(const std::string& name);

    QComboBox* m_space;
    QComboBox* m_operation;
    QComboBox* m_type;
};

} // namespace coalescope
