/**
 * One character that a person who approves a text would not see: a control, a format mark, a blank, or any kind of space
 * but the ordinary one and the line break. It is captured, so that `split` keeps it.
 */
export const UNSEEN = /((?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;
