workflow: change_account_address

scenarios:
  - name: A user id proves nothing, and after a wrong email address a name and ZIP code do
    conversation:
      - customer: My user id is nora_quill_1
        heddle: a user id alone doesn't show me
      - customer: nobody@example.com
        heddle: I can't find an account with that email address
      - customer: Nora Quill, 97205
        heddle: [I've found your account, What should your default address be?]

  - name: After four wrong tries a person takes over
    conversation:
      - customer: Nora Quill, 10001
        heddle: I can't find an account with that name and ZIP code
      - customer: a@example.com
      - customer: b@example.com
      - customer: c@example.com
        status: handed-off
