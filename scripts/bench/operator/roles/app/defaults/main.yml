app_name: shop
common_labels:
  app.kubernetes.io/part-of: "{{ app_name }}"
  app.kubernetes.io/managed-by: benchmark
base_settings: { log_level: info, workers: 2 }
components:
  - { name: web, port: 8080, public: true }
  - { name: api, port: 8081, public: true, settings: { workers: 8 } }
  - { name: cart, port: 8082 }
  - { name: search, port: 8083, settings: { shards: 3 } }
  - { name: billing, port: 8084, secret: true }
  - { name: mailer, port: 8085, secret: true }
  - { name: images, port: 8086 }
  - { name: reports, port: 8087, settings: { log_level: debug } }
  - { name: audit, port: 8088, secret: true }
  - { name: admin, port: 8089, public: true }
