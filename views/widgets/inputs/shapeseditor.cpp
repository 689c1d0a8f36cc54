#include "views/widgets/inputs/shapeseditor.h"

#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/sketch.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QString>
#include <QVBoxLayout>

#include <algorithm>
#include <span>

namespace coalescope {

ShapesEditor::ShapesEditor(QWidget* parent)
    : QWidget(parent)
    , m_grid(new QGridLayout)
{
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(makeLabel("Shapes, found from the indices", "section"));
    column->addLayout(m_grid);
    m_grid->setSpacing(static_cast<int>(metrics::gap) + 2);
    hide();
}

void ShapesEditor::setShapes(const std::vector<ArrayShape>& arrays, const GivenShapes& given)
{
    constexpr std::size_t mostFields = 24;
    const std::span shown = std::span(arrays).first(std::min(arrays.size(), mostFields));
    const auto isSame = [](const ArrayShape& array, const auto& field) { return array.name == field.first; };
    if (!std::equal(shown.begin(), shown.end(), m_fields.begin(), m_fields.end(), isSame)) {
        clearLayout(m_grid);
        m_fields.clear();
        for (const ArrayShape& array : shown)
            m_fields.emplace_back(array.name, addField(array.name));
        keepTabOrder(this);
    }
    for (std::size_t i = 0; i < shown.size(); ++i) {
        QLineEdit* field = m_fields[i].second;
        field->setPlaceholderText(QString("%1 × %2")
                                      .arg(shown[i].form == ArrayShape::Form::Matrix ? shown[i].rows : 1)
                                      .arg(shown[i].columns));
        const auto text = given.find(shown[i].name);
        if (!field->isModified())
            field->setText(text == given.end() ? QString() : qt(text->second));
    }
    setVisible(!m_fields.empty());
}

QLineEdit* ShapesEditor::addField(const std::string& array)
{
    constexpr int inARow = 2;
    const auto index = static_cast<int>(m_fields.size());
    QLabel* label = makeLabel(elided(qt(array), type::code, metrics::usualArrows));
    label->setFont(fontOf(type::code));
    auto* field = named(new QLineEdit, "Shape of " + qt(array));
    field->setToolTip("Rows and columns, such as 16 x 32 or n x n. Leave it empty for the shape that was found.");
    m_grid->addWidget(label, index / inARow, index % inARow * 2);
    m_grid->addWidget(field, index / inARow, index % inARow * 2 + 1);

    connect(field, &QLineEdit::editingFinished, this, [this, field, array] {
        const std::string text = field->text().trimmed().toStdString();
        try {
            if (!text.empty())
                checkShapeText(text);
        } catch (const InputError&) {
            return setStyleProperty(field, "invalid", true);
        }
        setStyleProperty(field, "invalid", false);
        field->setModified(false);
        emit edited({"Change shape", [=](Scenario& scenario) {
                         if (text.empty())
                             scenario.input.options().shapes.erase(array);
                         else
                             scenario.input.options().shapes[array] = text;
                     }});
    });
    return field;
}

} // namespace coalescope
