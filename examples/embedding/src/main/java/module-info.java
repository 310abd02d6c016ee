module org.example.embedding {
    requires dev.tutti.bundle;
}
