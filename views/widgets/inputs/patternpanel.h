#pragma once

#include "model/program/ir/kernel.h"
#include "model/workloads/shown.h"
#include "views/controls/edit.h"

#include <QWidget>

class QLabel;

namespace coalescope {

class AccessKindForm;
class ExpressionEdit;
class Fold;
class NumberBox;
class ParameterSliders;
class SizeEdit;

/// The Pattern input: what each thread touches, as an expression.
class PatternPanel : public QWidget {
    Q_OBJECT

public:
    explicit PatternPanel(QWidget* parent = nullptr);

    void setInput(const UserInput& input);
    void setResult(const Kernel& kernel);
    void setError(const std::optional<InputError>& error);
    /// Under the others.
    void addSection(QWidget* section);

signals:
    void edited(const coalescope::Edit& edit);

private:
    void connectEditors();

    AccessKindForm* m_kind;
    SizeEdit* m_block;
    SizeEdit* m_grid;
    NumberBox* m_base;
    ExpressionEdit* m_index;
    ExpressionEdit* m_when;
    QLabel* m_error;
    ParameterSliders* m_parameters;
    Fold* m_more;
};

Edit indexEdit(const std::string& text, const QString& gesture);
/// Edits that set the launch of the pattern or kernel in use.
Edit blockEdit(const std::optional<Dim3>& size);
Edit gridEdit(const std::optional<Dim3>& size);

} // namespace coalescope
