"""The types of document that a file can have."""

# By the name that the index, the settings and the filters use: the words that people read.
DOCUMENT_TYPES = {
    "cv": "CV",
    "job_application": "Job application",
    "employment_contract": "Employment contract",
    "payslip": "Payslip",
    "payroll": "Payroll",
    "appraisal": "Appraisal",
    "disciplinary": "Disciplinary or dismissal letter",
    "medical_record": "Medical note or record",
    "id_copy": "Copy of an ID",
    "contract": "Other contract",
    "invoice": "Invoice or receipt",
    "bank_statement": "Bank statement",
    "tax_form": "Tax form",
    "ledger": "Ledger",
    "staff_list": "Staff list",
    "customer_list": "Customer or member list",
    "people_list": "Other list of people",
    "database": "Database or dump",
    "credentials": "Credentials",
    "mail": "Mail",
    "calendar": "Calendar",
    "minutes": "Minutes",
}
